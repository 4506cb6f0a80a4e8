// The cursor's rules, against a table that is played in memory.

import fc from "fast-check";
import { expect, test } from "vitest";
import {
  advance,
  CURSOR_PATTERN,
  formatCursor,
  parseCursor,
  readingAfter,
  startOver,
  stepBack,
} from "../../model/cursor.js";
import { NO_RECENT_TURNS } from "../../model/session.js";
import { countOf, makeTurnId, tailOf } from "../../model/turn-id.js";

const PAGE = 5;
const LOOK_BACK = 12;

function newTable() {
  const meta = { generation: 1, turn_count: 0, recent: NO_RECENT_TURNS };
  /** How often each stored turn has been edited. */
  const versions = new Map<string, number>();
  const counted = [];
  return {
    meta,
    versions,
    counted,
    store(lateBy: number) {
      const serial = versions.size + 1;
      const id = makeTurnId(1000 + serial - lateBy, meta.turn_count, `${serial}`.padStart(8, "0"));
      versions.set(id, 0);
      return id;
    },
    count(id: string) {
      counted.push(id);
      Object.assign(meta, { turn_count: counted.length, recent: [...meta.recent.slice(1), tailOf(id)] });
    },
    edit(id: string) {
      versions.set(id, versions.get(id) + 1);
      Object.assign(meta, { edits: (meta.edits ?? 0) + 1, last_edited: id });
    },
  };
}

/** Takes the steps of the `updates` pipeline, and applies each page as a follower does. */
function followerOf({ meta, versions }) {
  let cursor: string | undefined;
  const follower = {
    held: [],
    given: 0,
    read() {
      const ids = [...versions.keys()].sort();
      const pageFrom = ({ from, replacesAfter }) => {
        const ahead = ids.filter((id) => id > from.turnId);
        const [page, more] = [ahead.slice(0, PAGE), ahead.length > PAGE];
        return { from, replacesAfter, page, more, next: advance(from, meta, page, more) };
      };
      let result = pageFrom(readingAfter(cursor && parseCursor(cursor), meta));
      if (!result.next) {
        const behind = ids
          .filter((id) => id <= result.from.turnId)
          .reverse()
          .slice(0, LOOK_BACK);
        result = pageFrom(stepBack(result.from, meta, result.page, behind) ?? startOver(meta));
      }
      cursor = formatCursor(result.next);
      expect(cursor).toMatch(new RegExp(`^(${CURSOR_PATTERN})$`));
      const kept = follower.held.filter(([id]) => !result.replacesAfter || id <= result.replacesAfter);
      follower.held = [...kept, ...result.page.map((id) => [id, versions.get(id)])];
      follower.given += result.page.length;
      return result.more;
    },
    catchUp() {
      for (let calls = 0; follower.read(); calls++) expect(calls).toBeLessThan(versions.size);
    },
  };
  return follower;
}

test("however turns are stored, counted, edited and read, a follower who has caught up holds each once, as it is", () => {
  const step = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({ lateBy: fc.constantFrom(0, 0, 0, 2, 7, 500), counted: fc.boolean() }),
    },
    { weight: 2, arbitrary: fc.constantFrom("count", "read", "read") },
    fc.record({ edit: fc.nat() }),
    fc.constant("burst"),
  );
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const table = newTable();
    const follower = followerOf(table);
    const uncounted = [];
    for (const action of steps) {
      if (action === "burst") for (let n = 0; n < 9; n++) table.count(table.store(0));
      else if (action === "count") uncounted.splice(0, 1).forEach(table.count);
      else if (action === "read") follower.read();
      else if ("edit" in action)
        table.counted
          .slice(action.edit % 40)
          .slice(0, 1)
          .forEach(table.edit);
      else if (action.counted) table.count(table.store(action.lateBy));
      else uncounted.push(table.store(action.lateBy));
      // A retry comes while META can still tell that its turn is uncounted.
      while (uncounted.length > 0 && countOf(uncounted[0]) < table.meta.turn_count - 6)
        table.count(uncounted.shift());
    }
    follower.catchUp();
    expect(follower.held.filter(([id]) => !uncounted.includes(id))).toEqual(
      table.counted.toSorted().map((id) => [id, table.versions.get(id)]),
    );
  });
  fc.assert(property, { seed: 14, numRuns: 300 });
});

test("turns that come in order are given once, however many came between two calls", () => {
  const table = newTable();
  const follower = followerOf(table);
  for (const burst of [0, 1, 16, 17, 60]) {
    for (let n = 0; n < burst; n++) table.count(table.store(0));
    follower.catchUp();
    expect(follower.given).toBe(table.counted.length);
  }
});
