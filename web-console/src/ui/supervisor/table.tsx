import type { ReactNode } from "react";

export type Columns<Row> = Record<string, (row: Row) => ReactNode>;

interface TableProps<Row> {
  readonly label: string;
  readonly columns: Columns<Row>;
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string | null;
}

/** On a narrow screen each row becomes a card, whose cells carry their column's name. */
export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): ReactNode {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row) ?? ""}>
            {Object.entries(columns).map(([name, cellOf]) => (
              <td key={name} data-column={name}>
                {cellOf(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
