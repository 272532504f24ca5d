"""One class written in every language, and a short way to measure a text."""

from faultcast.source.measure import measure_sources


def measure(path, text):
    [(_, found)] = measure_sources([(path, text.encode() if isinstance(text, str) else text)])
    return found


def functions(path, text):
    """Rows by their full name, such as ``Cart.total``."""
    rows = measure(path, text).functions.rows()
    return {".".join(filter(None, [row["owner"], row["name"]])): row for row in rows}


# `total` has a loop, an if with `and`, an else-if, an else, one call and one comment.
_TOTAL = """
    // if (this is a comment) && so on
    for (int i = 0; i < n; i++) {
        if (i > 1 && n > 2) {
            sum = log("if || while");
        } else if (i == m) {
            return 0;
        } else {
            sum = 2;
        }
    }

    return sum;
"""
_SCRIPT_TOTAL = _TOTAL.replace("int i", "let i").replace("sum", "this.sum")
_JAVA = f"""class Cart extends Base {{
  int sum;
  int total(int n, int m) {{{_TOTAL}  }}
  Price price() {{ return new Price(sum); }}
  int one() {{ return 1; }}
}}
"""
_TYPESCRIPT = f"""class Cart extends Base {{
  sum = 0;
  total(n: number, m: number) {{{_SCRIPT_TOTAL}  }}
  price() {{ return new Price(this.sum); }}
  one() {{ return 1; }}
}}
"""
_BARE_TOTAL = _TOTAL.replace("(i > 1 && n > 2)", "i > 1 && n > 2").replace("(i == m)", "i == m")
_LOOP = "(int i = 0; i < n; i++)"
_GO_TOTAL = _BARE_TOTAL.replace(_LOOP, "i := range n").replace("sum", "c.sum")
_RUST_TOTAL = _BARE_TOTAL.replace(_LOOP, "i in 0..n").replace("sum", "self.sum")
_KOTLIN_TOTAL = _TOTAL.replace(_LOOP, "(i in 0..n)").replace(";", "")

CARTS = {
    "c": f"int total(int n, int m) {{{_TOTAL}}}\n",
    "cpp": _JAVA.replace("extends", ": public").replace("new ", "").removesuffix("\n") + ";\n",
    "cs": _JAVA.replace("extends", ":"),
    "java": _JAVA,
    "js": _TYPESCRIPT.replace(": number", ""),
    "ts": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "go": f"""package shop
type Cart struct {{ sum int }}
func (c *Cart) total(n, m int) int {{{_GO_TOTAL}}}
func (c *Cart) price() Price {{ return Price(c.sum) }}
func (c Cart) one() int {{ return 1 }}
""",
    "rs": f"""struct Cart {{ sum: i32 }}
impl Cart {{
  fn total(&mut self, n: i32, m: i32) -> i32 {{{_RUST_TOTAL}  }}
  fn price(&self) -> Price {{ Price(self.sum) }}
  fn one(&self) -> i32 {{ 1 }}
}}
""",
    "kt": f"""class Cart : Base() {{
  var sum = 0
  fun total(n: Int, m: Int): Int {{{_KOTLIN_TOTAL}  }}
  fun price() = Price(sum)
  fun one() = 1
}}
""",
    "php": """<?php
class Cart extends Base {
  private $sum;
  function total($n, $m) {
    // if (this is a comment) && so on
    foreach (RANGE as $i) {
        if ($i > 1 && $n > 2) {
            $this->sum = log("if || while");
        } elseif ($i == $m) {
            return 0;
        } else {
            $this->sum = 2;
        }
    }

    return $this->sum;
  }
  function price() { return new Price($this->sum); }
  function one() { return 1; }
}
""",
    "py": """class Cart(Base):
    def total(self, n, m):
        # if this is a comment and so on
        for i in n:
            if i > 1 and n > 2:
                self.sum = log("if or while")
            elif i == m:
                return 0
            else:
                self.sum = 2

        return self.sum
    def price(self): return Price(self.sum)
    def one(self): return 1
""",
    "rb": """class Cart < Base
  def total(n, m)
    # if this is a comment && so on
    for i in n
      if i > 1 && n > 2
        @sum = log("if || while")
      elsif i == m
        return 0
      else
        @sum = 2
      end
    end

    return @sum
  end
  def price = Price.new(@sum)
  def one = 1
end
""",
}
