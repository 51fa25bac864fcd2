"""Writes the files in ../fixtures with openpyxl, pyarrow and pandas. Run it from any folder."""

import datetime
import decimal
import pathlib
import re
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq

out = pathlib.Path(__file__).parent.parent / "fixtures"
trial = pd.DataFrame({"dose": [0.5, 1.25, None], "arm": ["a", "b", "a"], "n": [10, 20, 30]})
cells = [["dose", "arm", "n"], [0.5, "a", 10], [1.25, "b", 20], [None, "a", 30]]


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out / name)


for orient in ["records", "columns", "index", "split"]:
    trial.to_json(out / f"trial-{orient}.json", orient=orient)
trial.to_json(out / "trial-table.json", orient="table", index=False)
trial.to_json(out / "trial.jsonl", orient="records", lines=True)
trial.to_csv(out / "trial-pandas.csv")
(out / "trial-printed.txt").write_text(trial.to_string())
for codec in ["snappy", "zstd", "gzip"]:
    trial.to_parquet(out / f"trial-{codec}.parquet", compression=codec, row_group_size=2)
workbook("trial.xlsx", Data=cells, Empty=[])
workbook("trial-titled.xlsx", Notes=[["Read me"], ["Doses are in mg."]], Data=[[None, "Dose trial"], []] + [[None] + row for row in cells])
workbook("two-sheets.xlsx", Pilot=[["x"], [1], [2]], Main=cells)

days = [datetime.date(2024, 1, 31), datetime.date(2024, 2, 1), None]
workbook(
    "kinds.xlsx",
    Data=[["day", "ok", "typed", "ratio", "sum", "exact"]]
    + list(zip(days, [True, False, None], [1.5, "2.5", "n/a"], [1, "#DIV/0!", 3], ["=1+1", 2, 3], [1.234, 2, 3])),
)
kinds = {
    "day": days,
    "ok": [True, False, None],
    "id": [2**53 + 1, 2**53 + 2, None],
    "price": [decimal.Decimal("0.30"), decimal.Decimal("-1.25"), None],
    "level": pa.array(["None", "low", None]).dictionary_encode(),
    "list": [[1], [2, 3], None],
}
pq.write_table(pa.table(kinds), out / "kinds.parquet")
with zipfile.ZipFile(out / "archive.zip", "w") as archive:
    archive.writestr("trial.csv", "x\n1\n")

for codec in ["lz4", "zstd", "uncompressed"]:
    trial.to_feather(out / f"trial-{codec}.feather", compression=codec, chunksize=2)
pyarrow.feather.write_feather(pa.table(kinds), out / "kinds.feather")
clocks = pa.table(
    {
        "clock": pa.array([datetime.time(9, 10), None], pa.time32("s")),
        "fine": pa.array([datetime.time(0, 0, 1), None], pa.time64("us")),
        "took": pa.array([datetime.timedelta(hours=36), None], pa.duration("ns")),
        "n": [1, 2],
    }
)
pq.write_table(clocks, out / "times.parquet")
pyarrow.feather.write_feather(clocks, out / "times.feather")
workbook(
    "times.xlsx",
    Data=[
        ["at", "clock", "took", "born", "n"],
        [datetime.datetime(2024, 3, 1, 8, 20), datetime.time(9, 10), datetime.timedelta(hours=36), datetime.date(1921, 5, 6), 1],
        [datetime.datetime(2024, 3, 1, 23, 59, 59), datetime.time(0, 0, 1), datetime.timedelta(days=60, minutes=1), None, 2],
    ],
)
# A cell's address is optional.
with zipfile.ZipFile(out / "two-sheets.xlsx") as source, zipfile.ZipFile(out / "no-addresses.xlsx", "w", zipfile.ZIP_DEFLATED) as bare:
    for part in source.namelist():
        bare.writestr(part, re.sub(rb' r="[A-Z]*\d+"', b"", source.read(part)) if "sheet1" in part else source.read(part))
