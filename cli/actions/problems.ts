import { counted, warn } from "../terminal.js";

const LINES_LISTED = 50;

/** Says each problem of a file once, since a file of the wrong shape has the same one on every line. */
export class Problems {
  readonly #repeats = new Map<string, { readonly first: number; readonly lines: number[]; count: number }>();

  constructor(private readonly file: string) {}

  report(line: number, problem: string): void {
    const repeats = this.#repeats.get(problem);
    if (!repeats) {
      this.#repeats.set(problem, { first: line, lines: [], count: 0 });
      warn(`${this.file}: line ${line}: ${problem}`);
    } else if (++repeats.count <= LINES_LISTED) repeats.lines.push(line);
  }

  reportRepeats(): void {
    for (const { first, lines, count } of this.#repeats.values()) {
      if (count === 0) continue;
      const listed = [...new Set(lines)].join(", ") + (count > lines.length ? " and later" : "");
      warn(`${this.file}: The problem of line ${first} recurs ${counted(count, "time")}, on line ${listed}.`);
    }
  }
}
