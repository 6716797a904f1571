"""Has scoriac write, read and compare files of statistics."""

import csv
import io
import json
import os
import re

from running import FIXTURE, RESAVED, ScoriacCase, main

BEFORE = """version,target,name,stage,entry,Instructions,VGPRs,Subgroups per SIMD,Old
1,gfx1030,a.spv,cs,main,100,8,16,1
1,gfx1030,"b, c",vs,main,200,8,16,1
1,gfx1030,"b, c",vs,main,50,8,16,1
1,gfx1030,d.spv,cs,blur,10,8,16,1
1,gfx1030,e.spv,cs,main,40,8,16,1
1,gfx1030,gone.spv,cs,main,1000,8,16,1
"""
AFTER = """version,target,name,stage,entry,Instructions,VGPRs,Subgroups per SIMD
1,gfx1030,new.spv,fs,main,1000,8,16
1,gfx1030,d.spv,cs,blur,15,8,16
1,gfx1030,a.spv,cs,main,110,8,32
1,gfx1030,"b, c",vs,main,150,8,16
1,gfx1030,"b, c",vs,main,50,8,16
1,gfx1030,e.spv,cs,main,40,8,16
"""
REPORT = """Instructions
  total     400 -> 365 (-8.75%)
  affected  310 -> 275 (-11.29%)
  helped    1
  hurt      2
  best      b, c vs: 200 -> 150 (-25.00%)
  worst     d.spv cs blur: 10 -> 15 (+50.00%)
  worst     a.spv cs: 100 -> 110 (+10.00%)

Subgroups per SIMD
  total     80 -> 96 (+20.00%)
  affected  16 -> 32 (+100.00%)
  helped    1
  hurt      0
  best      a.spv cs: 16 -> 32 (+100.00%)

unchanged: VGPRs
not compared: Old
lost: gone.spv cs
gained: new.spv fs
shaders: 5 compared, 1 lost, 1 gained
"""


def rewritten(text, change=lambda row: row, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(io.StringIO(text))))
    return out.getvalue()


def as_json(text):
    labels = ("target", "name", "stage", "entry")
    shaders = [
        {key: row[key] for key in labels} | {"statistics": {k: int(row[k]) for k in list(row)[5:]}}
        for row in csv.DictReader(io.StringIO(text))
    ]
    return json.dumps({"version": 1, "shaders": shaders}, indent=2) + "\n"


class StatisticsTest(ScoriacCase):
    def compare(self, before, after, status=0):
        files = self.write("before", before), self.write("after", after)
        result = self.scoriac("--compare", *files, target=None, status=status)
        return (result.stderr if status else result.stdout).decode()

    def emit(self, kind, *files):
        return self.scoriac("--emit", kind, "--", *files).stdout.decode()

    def test_the_report(self):
        self.assertEqual(self.compare(BEFORE, AFTER), REPORT)

    def test_all_formats_hold_the_figures_of_each_stage(self):
        plain = self.emit("stats", FIXTURE)
        expected = [
            {key: int(value) for key, value in re.findall(r"(?m)^([^;\n]*): (\d+)$", part)}
            for part in plain.split(f"; {FIXTURE}")[1:]
        ]
        shaders = json.loads(self.emit("json", FIXTURE))["shaders"]
        self.assertEqual([shader["statistics"] for shader in shaders], expected)
        self.assertEqual([shader["stage"] for shader in shaders], ["cs", "vs", "fs"])
        self.assertEqual(shaders[0]["entry"], 'fill; "é"')
        self.assertEqual(json.loads(as_json(self.emit("csv", FIXTURE)))["shaders"], shaders)

    def test_names_stay_text(self):
        # As the file is called, as JSON has it, and what CSV puts before that.
        names = [
            ("=1+1", "=1+1", "'"),
            ("-x", "-x", "'"),
            ("'q", "'q", "'"),
            (' a,"b"|;c', ' a,"b"|;c', ""),
            ("two\nlines\x1b", r"two\x0alines\x1b", ""),
            (os.fsdecode(b"\xff\xe2\xc3\xa9"), r"\xff\xe2é", ""),
        ]
        files = [self.write(row[0], FIXTURE.read_bytes()) for row in names]
        texts = {kind: self.emit(kind, *files) for kind in ("table", "csv", "json")}
        shaders = json.loads(texts["json"])["shaders"][::3]
        self.assertEqual([row["name"] for row in shaders], [f"{row[1]}#1" for row in names])
        rows = list(csv.DictReader(io.StringIO(texts["csv"])))[::3]
        self.assertEqual([row["name"] for row in rows], [f"{c}{b}#1" for _, b, c in names])
        for text in texts.values():
            report = self.compare(text, texts["json"])
            self.assertRegex(report, "^unchanged: .*\nshaders: 18 compared, 0 lost, 0 gained\n$")

    def test_files_read_the_same_as_editors_and_spreadsheets_save_them(self):
        texts = {
            "semicolons": rewritten(AFTER, delimiter=";"),
            "tabs": rewritten(AFTER, delimiter="\t"),
            "quotes": rewritten(AFTER, quoting=csv.QUOTE_ALL),
            "carriage returns": AFTER.replace("\n", "\r"),
            "columns in another order": rewritten(AFTER, lambda row: row[::-1]),
            "empty columns and rows": rewritten(AFTER, lambda row: [*row, "", ""]) + ",,,\n",
            "a title": 'Run "two\n' + AFTER,
            "capitals": AFTER.replace("name,", "Name,").replace("VGPRs", "VGPRS"),
            "floats": AFTER.replace("110", "110.0"),
            "floats in JSON": as_json(AFTER).replace("110", "110.0"),
            "stages in capitals": AFTER.replace(",cs,", ",CS,"),
        }
        for name, edit in RESAVED.items():
            texts |= {name: edit(AFTER), f"{name} in JSON": edit(as_json(AFTER))}
        for name, text in texts.items():
            with self.subTest(name):
                self.assertEqual(self.compare(BEFORE, text), REPORT)

    def test_errors_name_the_line_and_the_cause(self):
        cases = [
            (AFTER.replace("110", '"1,100"'), "4: Instructions: '1,100'"),
            (AFTER.replace("110", "1.100").replace("\n", "\r\n"), "4: Instructions: '1.100'"),
            (AFTER.replace("110", "1,100"), "4: '32' is in a column without a name"),
            (AFTER.replace("110,8,32", "110"), "4: .*before the column 'VGPRs'"),
            (AFTER.replace("a.spv", '"a.spv'), "4: .*not closed"),
            (AFTER.replace("1,gfx1030,d", "2,gfx1030,d"), "3: .*version 2"),
            (AFTER.replace("VGPRs", "Instructions"), "2: 'Instructions' is there twice"),
            (AFTER.encode("utf-16"), "1: .*UTF-16"),
            ("", "1: no line is a header"),
            (as_json(AFTER).replace('"version": 1', '"version": 2'), "2: .*version 2"),
            (as_json(AFTER).replace("1000", "-1"), "10: 'Instructions' is not a whole number"),
            (as_json(AFTER).replace("1000,", "1000"), "11: Missing a comma"),
            (as_json(AFTER).replace('"stage": "fs",', ""), "5: 'stage' is missing"),
        ]
        for text, message in cases:
            with self.subTest(message):
                self.assertRegex(self.compare(BEFORE, text, status=1), f"^after:{message}.*\n$")
        self.scoriac("--compare", "before", target=None, status=2)


if __name__ == "__main__":
    main()
