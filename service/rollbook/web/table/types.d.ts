// The types that the table's modules share.

type Table = import("./table.js").Table;

/** One of a character's options. */
type Move = {
  label: string;
  group: string | null;
  name: string;
  command: Command;
  aim: "target" | "targets" | null;
  asks: string[];
  meant_for: "foe" | "friend" | "anyone" | null;
  several: boolean;
  answers: boolean;
  note: string | null;
  warning: string | null;
  allowed: boolean;
  reason: string | null;
};

/** A JSON Schema. */
type Schema = Fields;

/** Part of a form. `read` gives undefined while it is blank. */
type Control = { element: Child; read: () => any };

/** What a field's schema may say about its place in a form. */
type Hint = "x-gm-only" | "x-character" | "x-actor" | "x-prominent" | "x-suggests";

/** Something in the catalogue: its numbers in `words`, and its fields as `written` on a sheet. */
type Listed = { name: string; words: string; written: Fields };

/** Where a control stands in a command. `suggests` is the `x-suggests` of its field, or of the one around it. */
type Slot = { table: Table; label: string; suggests?: string[]; value?: any };
