// boardgame.io on Postgres, with a move like an attack in Phil's game. Undo is off, since it
// would store a copy of the state with every move.
const { Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");

const fighter = (name, at, pa) => ({ name, hp: 1e6, at, pa, strength: 1 });

function attack({ G, random }, attacker, target) {
  const [from, to] = [G.characters[attacker], G.characters[target]];
  const rolls = [random.D20(), random.D20()];
  const hit = rolls[0] + from.at > rolls[1] + to.pa + 5;
  const damage = hit ? random.D6() + from.strength : 0;
  to.hp -= damage;
  G.last = { attacker, target, rolls, hit, damage };
}

const fight = {
  name: "fight",
  disableUndo: true,
  setup: () => ({ characters: { jak: fighter("Jak", 11, 6), troll: fighter("Troll", 10, 6) } }),
  moves: { attack: { move: attack, client: false } },
};

const { PGHOST, PGPORT, PGUSER, PGDATABASE, PORT } = process.env;
const db = new PostgresStore({
  host: PGHOST,
  port: PGPORT,
  username: PGUSER,
  database: PGDATABASE,
  logging: false,
  pool: { max: 8 },
});
const server = Server({ games: [fight], db, origins: [] });
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(Number(PORT));
