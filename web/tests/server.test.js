// What the server refuses, and the pushes that it sends.

import assert from "node:assert/strict";
import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import ece from "http_ece";
import { newOwner } from "./harness.js";

/** Posts `body`, and gives the status and the text of the answer. Unlike `fetch`, it can set any header. */
async function post(url, body, headers = {}) {
  const sent = request(url, { method: "POST", headers, agent: false });
  sent.end(typeof body === "string" ? body : JSON.stringify(body));
  const [response] = await once(sent, "response");
  return { status: response.statusCode, text: String(await buffer(response)) };
}

async function paired(owner) {
  const { origin, hash } = owner.link();
  const code = hash.replace("#pair=", "");
  const { token } = JSON.parse((await post(`${origin}/pair`, { code })).text);
  const api = (path, body, headers) =>
    post(`${origin}/api/${path}`, body, { authorization: `Bearer ${token}`, ...headers });
  return { origin, code, api };
}

const adding = (title, key = title) => ({ key, input: { type: "call", tool: "add_todo", arguments: { title } } });

test("a request needs a token, our host and our origin", async (t) => {
  const owner = newOwner(t);
  const { api } = await paired(owner);
  assert.equal((await api("send", adding("a"), { authorization: "" })).status, 401);
  assert.equal((await api("send", adding("b"), { authorization: "Bearer guess" })).status, 401);
  assert.equal((await api("send", adding("c"), { host: "rebound.example" })).status, 403);
  assert.equal((await api("send", adding("d"), { origin: "https://elsewhere.example" })).status, 403);
  assert.deepEqual(owner.json("todo", "list"), []);
});

test("a code pairs once, and guessing is throttled", async (t) => {
  const { origin, code } = await paired(newOwner(t));
  const statuses = [];
  for (const guess of [code, "1", "2", "3", "4", "5"])
    statuses.push((await post(`${origin}/pair`, { code: guess })).status);
  assert.deepEqual(statuses, [403, 403, 403, 403, 403, 429]);
});

test("a message that is sent twice counts once", async (t) => {
  const owner = newOwner(t);
  const { api } = await paired(owner);
  await api("send", adding("first", "same"));
  await api("send", adding("second", "same"));
  assert.deepEqual(
    owner.json("todo", "list").map((todo) => todo.title),
    ["first"],
  );
});

test("reading changes nothing, and bad requests are refused", async (t) => {
  const owner = newOwner(t);
  const { api } = await paired(owner);
  assert.equal((await api("read", { tool: "add_todo", arguments: { title: "a" } })).status, 403);
  assert.equal((await api("preview", { text: "todo: a" })).status, 200);
  assert.equal((await api("read", "{")).status, 400);
  assert.equal((await api("preview", { text: "a".repeat(70_000) })).status, 413);
  assert.deepEqual(owner.json("todo", "list"), []);
});

test("a push is signed, and another library decrypts it", async (t) => {
  const owner = newOwner(t);
  const { api } = await paired(owner);
  const pushService = createServer().listen(0, "127.0.0.1");
  t.after(() => pushService.close());
  await once(pushService, "listening");
  const browserKey = createECDH("prime256v1");
  const keys = { p256dh: browserKey.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
  const endpoint = `http://127.0.0.1:${pushService.address().port}/push`;
  assert.equal((await api("devices/push", { endpoint, keys })).status, 200);

  const pushed = once(pushService, "request");
  owner.run("今天早上九點半提醒我吃藥");
  await owner.stop();
  owner.start("2027-01-04T09:31+08:00");
  const [push, response] = await pushed;
  const body = await buffer(push);
  response.writeHead(201, { connection: "close" }).end();
  assert.match(
    String(ece.decrypt(body, { version: "aes128gcm", privateKey: browserKey, authSecret: keys.auth })),
    /吃藥/,
  );

  const [, signed, signature, point] = /^vapid t=(.+)\.(.+), k=(.+)$/.exec(push.headers.authorization);
  const [x, y] = [1, 33].map((at) => Buffer.from(point, "base64url").toString("base64url", at, at + 32));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  assert.ok(
    verify("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url")),
  );
});
