// The real server on loopback, and clients of it. TRUEARC names the program.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, type Filter } from "../src/client";

export async function until<T>(what: string, find: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (let tries = 0; tries < 3000; ++tries, await sleep(10)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Without a game file, it serves the built-in range. */
export async function serve(context: TestContext, ...game: string[]) {
  const flags = ["serve", ...game, "--bind=127.0.0.1:0", "--http=127.0.0.1:0", "--json"];
  const server = spawn(process.env.TRUEARC ?? "../../build/bin/truearc", flags);
  context.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const url: string = JSON.parse(line).http;
  await until("the server", async () => (await fetch(`${url}/readyz`)).ok);

  async function tokenFor(player: string, ticket: object = {}): Promise<string> {
    const body = JSON.stringify({ player, ...ticket });
    const answer = await fetch(`${url}/v1/tokens`, { method: "POST", body });
    return ((await answer.json()) as { token: string }).token;
  }

  async function join(player: string, passes?: Filter, ticket?: object): Promise<Client> {
    const client = new Client(await tokenFor(player, ticket), passes);
    context.after(() => client.close());
    await until(`${player} to play`, () => client.isPlaying);
    return client;
  }
  return { server, tokenFor, join };
}

export function record<T>(client: Client, name: string): T[] {
  const list: T[] = [];
  client.on(name, (item: T) => list.push(item));
  return list;
}

export function losingOneIn(count: number): Filter {
  let datagrams = 0;
  return () => ++datagrams % count !== 0;
}
