// Reads what `replay --shot` prints with `--json`, or writes with `--export`.

import { ask, type Game, Refusal, type Story } from "./api";

const MAX_FILE_MIB = 64;
// The server's limit for a request to fly a scenario.
const MAX_SCENARIO_MIB = 4;
const MIB = 2 ** 20;
const HOW_TO_EXPORT = "Export a shot with “truearc replay RECORDING --shot ID --json”.";

export interface ExportedShot {
  story: Story;
  /** Why the story may not be true of this level. */
  caveat?: string;
  isOfAnotherLevel: boolean;
}

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const objectOf =
  (checks: Record<string, Check>): Check =>
  (value) =>
    Object.entries(checks).every(([key, check]) => check(Object(value)[key]));
const numbers =
  (count: number): Check =>
  (value) =>
    Array.isArray(value) && value.length === count && value.every(Number.isFinite);
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const isPoint = numbers(3);
const PLACE = { position: isPoint, rotation: numbers(4) };
const BOX = { ...PLACE, min: isPoint, max: isPoint };

/** All of a story that is drawn. */
const STORY_FIELDS: Record<string, Check> = {
  title: isText,
  sections: listOf(objectOf({ heading: isText, lines: listOf(isText) })),
  paths: listOf(listOf(isPoint)),
  events: listOf(objectOf({ event: isText, position: isPoint })),
  targets: listOf(
    objectOf({
      capsules: listOf(objectOf({ from: isPoint, to: isPoint, radius: Number.isFinite })),
      boxes: optional(listOf(objectOf(BOX))),
      meshes: optional(listOf(objectOf({ ...BOX, triangles: (value) => value === undefined }))),
    }),
  ),
  movers: optional(listOf(objectOf({ ...PLACE, mover: Number.isInteger, pivot: isPoint }))),
};

async function readText(file: File): Promise<string> {
  if (file.size === 0) throw new Error(`${file.name} is empty. ${HOW_TO_EXPORT}`);
  if (file.size > MAX_FILE_MIB * MIB)
    throw new Error(`${file.name} is larger than the ${MAX_FILE_MIB} MiB that the viewer opens.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read.`);
  });
  // Windows PowerShell writes redirected output as UTF-16.
  const [first, second] = new Uint8Array(bytes);
  return new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

function parse(name: string, text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    throw new Error(`${name} is not JSON, so it is not an exported shot. ${HOW_TO_EXPORT}`);
  }
}

async function flyScenario(name: string, text: string, room: string): Promise<Story> {
  if (new Blob([text]).size > MAX_SCENARIO_MIB * MIB)
    throw new Error(`${name} is larger than the ${MAX_SCENARIO_MIB} MiB that a scenario may be.`);
  return ask<Story>("scenario", { room, scenario: text }).catch((problem) => {
    if (!(problem instanceof Refusal) || problem.status !== 400 || !problem.reason) throw problem;
    const reason = problem.reason.replace(/^the scenario: /, "");
    throw new Error(`${name} cannot be flown in this server's game: ${reason}.`);
  });
}

/** Throws an Error whose message names the file, and what is wrong with it. */
export async function readExportedShot(
  file: File,
  game: Game,
  room: string,
): Promise<ExportedShot> {
  const { name } = file;
  const text = await readText(file);
  const content = parse(name, text);
  const namesLevel = content.level !== undefined;
  const isOfAnotherLevel = namesLevel && content.level !== game.level;
  const differs = `The level differs: ${name} is from another level than this server's`;

  if (Array.isArray(content.shots)) {
    if (isOfAnotherLevel) throw new Error(`${differs}, so it is not flown.`);
    const caveat = `${name} does not name its level. It is flown in this one, which may differ.`;
    const story = await flyScenario(name, text, room);
    return { story, caveat: namesLevel ? undefined : caveat, isOfAnotherLevel };
  }

  if (!("sections" in content))
    throw new Error(`${name} is JSON, but neither a shot's story nor a scenario. ${HOW_TO_EXPORT}`);
  for (const [key, check] of Object.entries(STORY_FIELDS)) {
    if (!check(content[key]))
      throw new Error(`${name} is a damaged story: its “${key}” is missing or malformed.`);
  }
  const caveat = isOfAnotherLevel
    ? `${differs}, so its path is not drawn.`
    : namesLevel
      ? undefined
      : `${name} does not name its level. It is drawn in this one, which may differ.`;
  return { story: content as unknown as Story, caveat, isOfAnotherLevel };
}
