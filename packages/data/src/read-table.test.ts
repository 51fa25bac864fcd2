import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type ReadOptions, readTable, type Table, writeCsv } from "./index.ts";

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

function values(table: Table, name: string) {
  const column = table.column(name);
  if (column instanceof Float64Array) return Array.from(column, (value) => (Number.isNaN(value) ? null : value));
  return Array.from(column.codes, (code) => column.levels[code] ?? null);
}

async function read(input: Uint8Array | string, options?: ReadOptions) {
  const table = await readTable(input, options);
  return Object.fromEntries(table.names.map((name) => [name, values(table, name)]));
}

const columnOf = async (cells: string[], options?: ReadOptions) =>
  (await read(`id\tx\n${cells.map((cell, row) => `${row}\t${cell}`).join("\n")}`, options)).x;

const trial = { dose: [0.5, 1.25, null], arm: ["a", "b", "a"], n: [10, 20, 30] };
const clean = "dose,arm,n\n0.5,a,10\n1.25,b,20\nNA,a,30\n";

describe("one table, however it was saved", () => {
  test.each(
    Object.entries({
      clean,
      "a byte-order mark and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      "old Mac line ends": clean.replaceAll("\n", "\r"),
      "doubled carriage returns": clean.replaceAll("\n", "\r\r\n"),
      "semicolons and decimal commas": clean.replaceAll(",", ";").replaceAll(".", ","),
      "tabs and decimal commas": clean.replaceAll(",", "\t").replaceAll(".", ","),
      "spaces and decimal commas": clean.replaceAll(",", " ").replaceAll(".", ","),
      "quoted decimal commas": 'dose,arm,n\n"0,5",a,10\n"1,25",b,20\n,a,30',
      "aligned spaces": "  dose  arm   n\n  0.5   a    10 \n  1.25  b    20\n  .     a    30\n",
      "aligning tabs": "dose\tarm\tn\n0.5\t\ta\t10\n1.25\tb\t20\nNA\t\ta\t\t30\n",
      "padded quotes": '"dose", "arm", "n"\n 0.5 , "a" , 10\n1.25, "b", 20\n , "a", "30"',
      "blank rows": "\n\ndose,arm,n\n\n0.5,a,10\n  \n,,\n1.25,b,20\nNA,a,30\n,,\n\n",
      "a title": `Dose trial\n${clean}`,
      "a title with as many commas": `Dose trial, Leeds, spring\n\n${clean}`,
      "a title with more commas": `Dose, arm, count, by site, by year\n${clean}`,
      "a padded title": `Dose trial,,\n,,\n${clean}`,
      "a title with a comma over semicolons": "Trial, 2024\ndose;arm;n\n0,5;a;10\n1,25;b;20\n;a;30",
      "a title over spaces": `Results of the dose trial\n${clean.replaceAll(",", " ")}`,
      "export details": `Source,lab,\nRows,3,\n,,\n${clean}`,
      "export details that look like data": `Version,2,1\n\n${clean}`,
      comments: `# made by a, b, c\n# on Monday\n${clean}`,
      "a long preamble": `${"# a note, here\n\n".repeat(300)}${clean.replaceAll(",", ";")}`,
      "a header written as a comment": `# ${clean.replaceAll(",", " ")}`,
      "group names above the header": `Design,,Result\n${clean}`,
      "Excel's separator line": `sep=;\n${clean.replaceAll(",", ";")}`,
      "a separator at the end of each line": clean.replaceAll("\n", ",\n"),
      "a separator at the end of each data line": "dose,arm,n\n0.5,a,10,\n1.25,b,20,\nNA,a,30,\n",
      "R's write.csv": '"","dose","arm","n"\n"1",0.5,"a",10\n"2",1.25,"b",20\n"3",NA,"a",30\n',
      "R's write.table": '"dose" "arm" "n"\n"Fiat 128" 0.5 "a" 10\n"Volvo" 1.25 "b" 20\n"3" NA "a" 30\n',
      "R's write.table with commas": '"dose","arm","n"\n"7",0.5,"a",10\n"2",1.25,"b",20\n"3",NA,"a",30\n',
      "a Markdown table": "| dose | arm | n |\n|---|:---:|---|\n| 0.5 | a | 10 |\n| 1.25 | b | 20 |\n| | a | 30 |",
      "a Markdown fence": `\`\`\`csv\n${clean}\`\`\`\n`,
      "JSON columns with Python's NaN": '{"dose": [0.5, 1.25, NaN], "arm": ["a", "b", "a"], "n": [10, 20, "30"]}',
      "JSON rows with a key left out":
        '[{"dose":0.5,"arm":"a","n":10},{"n":20,"dose":1.25,"arm":"b"},{"arm":"a","n":30}]',
      "JSON Lines with a comment and old Mac line ends":
        '// exported\r{"dose":0.5,"arm":"a","n":10}\r{"dose":1.25,"arm":"b","n":20}\r{"arm":"a","n":30}',
      "JSON arrays": '[["dose","arm","n"],[0.5,"a",10],[1.25,"b",20],[null,"a",30]]',
    }),
  )("%s", async (_, text) => {
    expect(await read(text)).toEqual(trial);
    expect(await read(new TextEncoder().encode(text))).toEqual(trial);
    expect(await read(gzipSync(text))).toEqual(trial);
  });

  test.each([
    ...["records", "columns", "index", "split", "table"].map((orient) => `trial-${orient}.json`),
    ...["snappy", "zstd", "gzip"].map((codec) => `trial-${codec}.parquet`),
    ...["lz4", "zstd", "uncompressed"].map((codec) => `trial-${codec}.feather`),
    ...["trial.jsonl", "trial-pandas.csv", "trial-printed.txt", "trial.xlsx", "trial-titled.xlsx"],
  ])("%s", async (name) => {
    expect(await read(fixture(name))).toEqual(trial);
  });

  test("any table survives any mix of delimiter, decimal mark, quoting, title and line end", async () => {
    const row = fc.tuple(fc.integer({ min: -1e6, max: 1e6 }), fc.constantFrom("a", "b c", "d,e", 'f"g', "h;i", "j\nk"));
    const style = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t", "|", "  "),
      mark: fc.constantFrom(".", ","),
      end: fc.constantFrom("\n", "\r\n", "\n\n"),
      title: fc.constantFrom("", "Results\n", "My results, 2024\n\n"),
      quoteAll: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 30 }), style, async (rows, saved) => {
      const field = (cell: string) =>
        saved.quoteAll || /["\n ]/.test(cell) || cell.includes(saved.delimiter)
          ? `"${cell.replaceAll('"', '""')}"`
          : cell;
      const body = rows.map(([cents, label]) => [(cents / 100).toFixed(2).replace(".", saved.mark), label]);
      const lines = [["x", "g"], ...body].map((cells) => cells.map(field).join(saved.delimiter));
      const expected = { x: rows.map(([cents]) => cents / 100), g: rows.map(([, label]) => label) };
      expect(await read(saved.title + lines.join(saved.end))).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("the header", () => {
  test.each<[string, object]>([
    ["country,2019,2020\nA,1.5,2\nB,3,4", { country: ["A", "B"], 2019: [1.5, 3], 2020: [2, 4] }],
    ["Sales\n\nid,2019,2020\n1,5,2\n2,3,4", { id: [1, 2], 2019: [5, 3], 2020: [2, 4] }],
    ["g,h\na,b\nc,d", { g: ["a", "c"], h: ["b", "d"] }],
    ["g,,y\na,b,\nc,d,1", { g: ["a", "c"], y: [null, 1] }],
    ["x,y\nNA,NA\n\n1,2", { x: [null, 1], y: [null, 2] }],
    ["g,y\n\na,\nb,2", { g: ["a", "b"], y: [null, 2] }],
    ['"body\nmass",[Na]\n1,2', { "body mass": [1], "[Na]": [2] }],
    ["[Na],# of cases\n1,2", { "[Na]": [1], "# of cases": [2] }],
    ["#,y\n1,2", { "#": [1], y: [2] }],
    ["# cases,y\n1,2", { cases: [1], y: [2] }],
    ["# of cases,y\n1,2\n3,4", { "# of cases": [1, 3], y: [2, 4] }],
    ["# dose,n\n1,2\n3,4", { dose: [1, 3], n: [2, 4] }],
    ["id,24h,48h\nctl,ND,BLQ\nA,1,2", { id: ["ctl", "A"], "24h": ["ND", "1"], "48h": ["BLQ", "2"] }],
    ['g\ty\n"a\t1\nb\t2\n6"\t3\n"c d"\t4', { g: ['"a', "b", '6"', "c d"], y: [1, 2, 3, 4] }],
    ['{"y":{"7":1,"2":2,"9":3}}', { y: [1, 2, 3] }],
    ['{"7":{"y":1},"2":{"y":2}}', { y: [1, 2] }],
    ['{"g":["NA","EU",null],"y":[1,"NA",3]}', { g: ["NA", "EU", null], y: [1, null, 3] }],
    ["PAR1,y\n1,2", { PAR1: [1], y: [2] }],
    ["id,tags\n1,a;b\n2,c;d", { id: [1, 2], tags: ["a;b", "c;d"] }],
    ["car name   mpg\nFiat 128   32.4\nVolvo      21.4", { "car name": ["Fiat 128", "Volvo"], mpg: [32.4, 21.4] }],
    ["x y\n1 234\n2 345", { x: [1, 2], y: [234, 345] }],
    ["x,y\n1,234\n2,345", { x: [1, 2], y: [234, 345] }],
  ])("of %j", async (text, expected) => {
    expect(await read(text)).toEqual(expected);
  });

  test.each(["__proto__,constructor\n1,2\n3,", '[{"__proto__": 1, "constructor": 2}, {"__proto__": 3}]'])(
    "may use the names of Object's own properties: %j",
    async (text) => {
      const table = await readTable(text);
      expect(table.names.map((name) => [name, values(table, name)])).toEqual([
        ["__proto__", [1, 3]],
        ["constructor", [2, null]],
      ]);
      expect(() => table.column("toString")).toThrow("no column");
    },
  );

  test("says what was skipped to find it", async () => {
    expect((await readTable(`Dose trial\n\n${clean}`)).notes).toEqual([
      "The header is taken from line 3; what stands above it (`Dose trial`) is skipped.",
    ]);
    expect((await readTable(clean)).notes).toEqual([]);
  });
});

describe("a file of one column", () => {
  test.each<[string, object]>([
    ["y\n1\n\n3\n\n\n", { y: [1, null, 3] }],
    ['y\n1\n""\n3', { y: [1, null, 3] }],
    ["y\n1,5\n2,25\n3", { y: [1.5, 2.25, 3] }],
    ["blood pressure\n120\n130", { "blood pressure": [120, 130] }],
    ["Copper in flour\ny\n1\n2", { y: [1, 2] }],
    ["Copper, in flour\n\ny\n1\n2", { y: [1, 2] }],
    ["city\nNew York\nSan Jose\nRome", { city: ["New York", "San Jose", "Rome"] }],
    ["g\n\na\nb", { g: [null, "a", "b"] }],
  ])("%j", async (text, expected) => {
    expect(await read(text)).toEqual(expected);
  });
});

describe("a column's type", () => {
  test.each<[string[], unknown[], ReadOptions?]>([
    [
      ["1", "NA", "N/A", "NaN", "null", ".", "#N/A", "", "None"],
      [1, ...Array(8).fill(null)],
    ],
    [
      ["None", "-", "NA", "", "N/A", "mild"],
      ["None", "-", null, null, "N/A", "mild"],
    ],
    [
      ["+1", "−2", "1e3", ".5", "5.", "-Inf"],
      [1, -2, 1000, 0.5, 5, -Infinity],
    ],
    [
      ["1,234.5", "2,000", "12,34,567"],
      [1234.5, 2000, 1234567],
    ],
    [
      ["1.234,5", "2.000", "1 000"],
      [1234.5, 2000, 1000],
    ],
    [
      ["1.5", "Inf", " -infinity", "NA"],
      [1.5, Infinity, -Infinity, null],
    ],
    [
      ["96,419771", "1,234567", "+1,5"],
      [96.419771, 1.234567, 1.5],
    ],
    [["1,234"], [1.234], { decimal: "," }],
    [["1,5", "-99,9"], [1.5, null], { missing: ["-99,9"] }],
    [["1,234"], [1234], { decimal: "." }],
    [["1", "-999", "-999.0", "-"], [1, null, null, null], { missing: ["-999", "-"] }],
    [
      ["TRUE", "FALSE", "#N/A"],
      ["TRUE", "FALSE", null],
    ],
    [
      ["007", "7", "n/a"],
      ["007", "7", null],
    ],
    [
      ["e\u0301", " é "],
      ["é", "é"],
    ],
  ])("%j", async (cells, expected, options) => {
    expect(await columnOf(cells, options)).toEqual(expected);
  });

  test.each([
    [["F", "F"]],
    [["0", "1", "2", "3", "4+"]],
    [[...Array.from({ length: 22 }, (_, index) => `${index + 1}`), "X", "Y"]],
    [[...Array(5).fill("0.5"), ...Array(5).fill("1.0"), "control", "control"]],
    [["9007199254740993", "9007199254740992", "1"]],
    [["2024-01-31", "2024-02-01"]],
    [["0x10", "0x11"]],
  ])("%j stays text", async (cells) => {
    expect(await columnOf(cells)).toEqual(cells);
  });

  test("numerals round exactly as JavaScript's own do", async () => {
    const numeral = fc
      .tuple(fc.double({ noNaN: true, min: -1e15, max: 1e15 }), fc.integer({ min: 1, max: 20 }), fc.boolean())
      .map(([value, digits, fixed]) => (fixed ? value.toFixed(digits) : value.toPrecision(digits)));
    const cells = fc.sample(numeral, { seed: 2, numRuns: 5000 });
    expect(await columnOf(cells)).toEqual(cells.map(Number));
  });

  test("so do long numerals, far exponents, and those at or beside a tie", async () => {
    const digits = (maxLength) =>
      fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength, size: "max" });
    const any = fc
      .tuple(digits(18), digits(18), fc.integer({ min: -330, max: 285 }))
      .map(([a, b, e]) => `-${a}.${b}e${e}`);
    // An odd number of 54 bits lies halfway between two doubles, and still does when divided by 2ᵏ.
    const nearTie = fc
      .tuple(fc.bigInt(2n ** 52n, 2n ** 53n - 1n), fc.bigInt(0n, 12n), fc.bigInt(-1n, 1n))
      .map(([m, k, off]) => `${(2n * m + 1n) * 5n ** k * 10_000n + off}e-${k + 4n}`);
    const cells = fc.sample(fc.oneof(any, nearTie), { seed: 5, numRuns: 10_000 });
    expect(await columnOf(cells)).toEqual(cells.map(Number));
  });

  test("another column can settle what 1.234 means, and a note says so", async () => {
    const table = await readTable("x;n\n0,5;1.234\n1,5;987");
    expect(values(table, "n")).toEqual([1234, 987]);
    expect(table.notes?.[0]).toContain("`1.234` is read as 1234");
  });

  test("labels that differ only in case stay apart, with a note", async () => {
    const table = await readTable("sex,y\nMale,1\nmale,2");
    expect(values(table, "sex")).toEqual(["Male", "male"]);
    expect(table.notes?.[0]).toContain("`Male` and `male`");
  });

  test("a fault in one column leaves the others usable", async () => {
    const table = await readTable("y,bad,twice,twice\n1,5,0,0\n2,#REF!,0,0\n3,7,0,0");
    expect(values(table, "y")).toEqual([1, 2, 3]);
    expect(() => table.column("bad")).toThrow("line 3");
    expect(() => table.column("bad")).toThrow("line 3");
  });

  test.each(["kinds.xlsx", "kinds.parquet", "kinds.feather"])(
    "dates and truth values of %s read as they do from CSV",
    async (name) => {
      const table = await readTable(fixture(name));
      expect(values(table, "day")).toEqual(["2024-01-31", "2024-02-01", null]);
      expect(values(table, "ok")).toEqual(["TRUE", "FALSE", null]);
    },
  );

  test.each([
    ["times.feather", 33_000, "seconds"],
    ["times.parquet", 33_000_000, "milliseconds"],
  ])("times and durations of %s are numbers, with a note of their unit", async (name, clock, unit) => {
    const table = await readTable(fixture(name));
    expect(table.names.map((column) => values(table, column))).toEqual([
      [clock, null],
      [1e6, null],
      [36 * 3600e9, null],
      [1, 2],
    ]);
    expect(table.notes).toEqual([
      `Column \`clock\` holds times, read as ${unit}.`,
      "Column `fine` holds times, read as microseconds.",
      "Column `took` holds times, read as nanoseconds.",
    ]);
  });

  test("a sheet's times and durations are exact, and its cells need no address", async () => {
    expect(await read(fixture("times.xlsx"))).toEqual({
      at: ["2024-03-01T08:20:00", "2024-03-01T23:59:59"],
      clock: ["09:10:00", "00:00:01"],
      took: ["36:00:00", "1440:01:00"],
      born: ["1921-05-06", null],
      n: [1, 2],
    });
    expect(await read(fixture("no-addresses.xlsx"), { sheet: "Pilot" })).toEqual({ x: [1, 2] });
  });

  test("typed formats keep their values", async () => {
    const parquet = await readTable(fixture("kinds.parquet"));
    expect(values(parquet, "id")).toEqual(["9007199254740993", "9007199254740994", null]);
    expect(values(parquet, "price")).toEqual([0.3, -1.25, null]);
    expect(values(parquet, "level")).toEqual(["None", "low", null]);
    expect(values(await readTable(fixture("kinds.xlsx")), "typed")).toEqual([1.5, 2.5, null]);
    expect(values(await readTable(fixture("kinds.xlsx"), { decimal: "," }), "exact")).toEqual([1.234, 2, 3]);
    expect(await read('{"id": [9007199254740993, 1], "s": ["[NaN]", "b"]}')).toEqual({
      id: ["9007199254740993", "1"],
      s: ["[NaN]", "b"],
    });
  });
});

describe("rows and options", () => {
  test("each row knows its line, past titles, blanks and wrapped cells", async () => {
    const table = await readTable('Title\n\ng,y\n"a\nb",1\n\nc,2\nd,3');
    expect([0, 1, 2, 3].map(table.lineOf)).toEqual([4, 7, 8, undefined]);
    expect((await readTable(fixture("trial-titled.xlsx"))).lineOf(0)).toBe(4);
    expect((await readTable(fixture("trial.jsonl"))).lineOf(0)).toBeUndefined();
  });

  test("a long file is read across chunks, into shared memory, with late surprises seen", async () => {
    const rows = 10_000;
    const lines = Array.from({ length: rows }, (_, row) => `${row}.5,"a\n${row % 3}",${row % 4},${row}`);
    lines[rows - 1] = `${rows - 1}.5,"${"long\n".repeat(20_000)}",4+,#REF!`;
    const shares: number[] = [];
    const table = await readTable(`x,g,class,bad\n${lines.join("\n")}`, { onProgress: (share) => shares.push(share) });
    expect(values(table, "x")).toEqual(lines.map((_, row) => row + 0.5));
    expect((table.column("x") as Float64Array).buffer).toBeInstanceOf(SharedArrayBuffer);
    expect(table.column("class")).toMatchObject({ levels: ["0", "1", "2", "3", "4+"] });
    expect(() => table.column("bad")).toThrow(`line ${2 * rows} of`);
    expect(shares.at(-1)).toBe(1);
  });

  test.each(["trial-pandas.csv", "trial-snappy.parquet"])("unwanted columns of %s keep their names", async (name) => {
    const table = await readTable(fixture(name), { wanted: (column) => column === "n" });
    expect([table.names, values(table, "n")]).toEqual([["dose", "arm", "n"], trial.n]);
  });

  test.each(["Main", "main", "2"])("sheet %s is found", async (sheet) => {
    expect(await read(fixture("two-sheets.xlsx"), { sheet })).toEqual(trial);
  });

  test.each([":", "§", "→", "-"])("the given delimiter %s is used", async (delimiter) => {
    expect(await read(clean.replaceAll(",", delimiter), { delimiter })).toEqual(trial);
  });

  test("identifiers, and numbers that were not wanted, are read when they are asked for", async () => {
    const rows = Array.from({ length: 12_000 }, (_, row) => [`P${row}`, row / 4, row % 2]);
    const table = await readTable(`id,x,y\n${rows.join("\n")}`, { wanted: (name) => name !== "x" });
    expect(table.names.map((name) => values(table, name))).toEqual([0, 1, 2].map((at) => rows.map((row) => row[at])));
  });

  test("a table keeps its own bytes, since it may read a column again", async () => {
    const bytes = new TextEncoder().encode(clean);
    const table = await readTable(bytes, { wanted: () => false });
    bytes.fill(0);
    expect(values(table, "dose")).toEqual(trial.dose);
  });

  test("any text gives a table or a refusal", async () => {
    const piece = fc.constantFrom(...',,;\t  \n\n\n\r"#[]{}:-.', "1", "23", "1,234", "a", "b", "NA", "# ", "---");
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 30, size: "max" }), async (pieces) => {
      const outcome = await readTable(pieces.join(""))
        .then((table) => table.names.every((name) => values(table, name).length === table.rows))
        .catch((error) => error.code === "data" || error.stack);
      expect(outcome).toBe(true);
    });
    await fc.assert(property, { seed: 3, numRuns: 5000 });
  });
});

describe("writeCsv", () => {
  const written = (...args: Parameters<typeof writeCsv>) => [...writeCsv(...args)].join("");

  test("quotes text, disarms formulas and leaves negative numbers alone", () => {
    const text = ['a,"b"', "=1+1", "-2.5", "-2+3", "@x", null];
    expect(written(["=h", "x"], [text, [-1, 0.1, Number.NaN, 1e-7, -Infinity, null]])).toBe(
      `'=h,x\n"a,""b""",-1\n'=1+1,0.1\n-2.5,\n'-2+3,1e-7\n'@x,-Infinity\nNA,\n`,
    );
  });

  test("writes no code that a terminal acts on", () => {
    expect(written(["g"], [["\x1b[2Ja\rb"]])).toBe("g\n\\u{1b}[2Ja\\rb\n");
  });

  test("what it writes reads back to the bit", async () => {
    const x = fc.sample(fc.double({ min: -1e15, max: 1e15, noNaN: true }), { seed: 4, numRuns: 5000 });
    const g = x.map((_, row) => ["a;b", "c\nd", 'e"', null][row % 4]);
    expect(await read(written(["x", "g"], [x, g]))).toEqual({ x: x.map((value) => value + 0), g });
  });
});
