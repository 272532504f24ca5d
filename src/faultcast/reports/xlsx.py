"""The main table as an Excel workbook."""

from faultcast.core.report import Report
from faultcast.core.workbooks import workbook_bytes
from faultcast.reports.csv import sheet_rows


def to_xlsx(report: Report) -> bytes:
    percentages = [column.key for column in report.tables[0].columns if column.kind == "percent"]
    return workbook_bytes(*sheet_rows(report), percentages)
