type Table = import("./table.js").Table;

/** A JSON Schema. */
type Schema = Fields;

/** Part of a form. `read` gives undefined while it is blank. */
type Control = { element: Child; read: () => any };

/** Where a control stands in a command. `topic` is the field whose names it should suggest. */
type Slot = { table: Table; label: string; topic: string; value?: any };
