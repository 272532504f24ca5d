"""Just enough of Thrift's compact protocol to read the sizes that a Parquet file declares."""

from typing import Any

Struct = dict[int, Any]

_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)


class ThriftReader:
    """Reads integers, lists and structs, and steps over the rest.

    Malformed bytes raise ValueError, IndexError or RecursionError.
    """

    def __init__(self, content: bytes, position: int) -> None:
        if position < 0:
            raise ValueError("an offset lies outside the file")
        self._content, self.position = content, position

    def struct(self) -> Struct:
        """The values by field number."""
        fields: Struct = {}
        number = 0
        while head := self._byte():
            step, kind = divmod(head, 16)
            number = number + step if step else self._integer()
            if number in fields:
                # Another reader might believe the other one.
                raise ValueError("a field is given twice")
            # A boolean field is its own header.
            fields[number] = None if kind in (_TRUE, _FALSE) else self._value(kind)
        return fields

    def _value(self, kind: int) -> Any:
        if kind in (_I16, _I32, _I64):
            return self._integer()
        if kind == _STRUCT:
            return self.struct()
        if kind in (_LIST, _SET):
            size, kind = divmod(self._byte(), 16)
            return [self._value(kind) for _ in range(self._varint() if size == 15 else size)]
        if kind not in (_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY):
            raise ValueError("a field has a type that Parquet does not use")
        size = self._varint() if kind == _BINARY else 8 if kind == _DOUBLE else 1
        self.position += size
        if self.position > len(self._content):
            raise ValueError("a field runs past the end")
        return None

    def _integer(self) -> int:
        zigzag = self._varint()
        return (zigzag >> 1) ^ -(zigzag & 1)

    def _varint(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self._byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a number is too long")

    def _byte(self) -> int:
        self.position += 1
        return self._content[self.position - 1]
