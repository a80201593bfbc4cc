// The client's types, under short names for the pages' JSDoc.

type Fields = import("../client.js").Fields;
type Command = import("../client.js").Command;
type GameEvent = import("../client.js").GameEvent;
type Character = import("../client.js").Character;
type State = import("../client.js").State;
type Action = import("../client.js").Action;
type Session = import("../client.js").Session;

/** What `h` takes as a child. Anything falsy but 0 is left out. */
type Child = Node | string | number | false | null | undefined | Child[];

/** An action with the state after it. */
type Moment = { action: Action; state: State };
