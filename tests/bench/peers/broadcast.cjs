// Socket.IO: each request broadcasts its body to a room. Nothing is decided or stored.
const { createServer } = require("node:http");
const { Server } = require("socket.io");

const http = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    io.to("table").emit("action", JSON.parse(Buffer.concat(chunks)));
    response.writeHead(201, { "Content-Length": 0 }).end();
  });
});
http.keepAliveTimeout = 0;
const io = new Server(http, { transports: ["websocket"], perMessageDeflate: false, pingInterval: 3.6e6 });
io.use((socket, next) => next(socket.handshake.auth.token === "overlay" ? undefined : new Error("No entry")));
io.on("connection", (socket) => socket.join("table"));
http.listen(Number(process.env.PORT), "127.0.0.1");
