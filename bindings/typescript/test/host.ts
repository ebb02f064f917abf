// A host for tests: a client with a host's token, whose commands are written from the schemas.

import assert from "node:assert/strict";

import { Builder, type Offset } from "flatbuffers";

import * as command from "../generated/client_generated";
import { wire, type Client, type Vec3 } from "../src/client";
import { finish } from "../src/messages";
import { record, until } from "./server";

export const TO_ALL = 0xfffffffd;
export const TO_FIRST_TEAM = 0xfffe0000;

export function idOf(client: Client): number {
  return client.welcome?.player() ?? assert.fail("it has no id yet");
}

/** Each command resolves once the room has accepted it. */
export class Host {
  private readonly verdicts: wire.Verdict[];
  private lastRequest = 0;

  constructor(readonly client: Client) {
    this.verdicts = record(client, "verdict");
  }

  send(to: number, bytes: Uint8Array, isReliable = true): void {
    assert.ok(this.client["messages"].add(to, bytes, isReliable));
  }

  setState(player: Client, state: wire.TargetState): Promise<void> {
    return this.give(command.ClientBody.SetState, (builder, request) =>
      command.SetState.createSetState(builder, request, idOf(player), state),
    );
  }

  setJoinState(state: wire.TargetState): Promise<void> {
    return this.give(command.ClientBody.SetJoinState, (builder, request) =>
      command.SetJoinState.createSetJoinState(builder, request, state),
    );
  }

  setAmmo(player: Client, weapon: number, rounds: number, readyAt = 0): Promise<void> {
    return this.give(command.ClientBody.SetAmmo, (builder, request) =>
      command.SetAmmo.createSetAmmo(
        builder,
        request,
        idOf(player),
        weapon,
        rounds,
        BigInt(readyAt),
      ),
    );
  }

  setSpread(player: Client, weapon: number, spread: number): Promise<void> {
    return this.give(command.ClientBody.SetSpread, (builder, request) =>
      command.SetSpread.createSetSpread(builder, request, idOf(player), weapon, spread),
    );
  }

  equip(player: Client, team: number, weapons: number[], maxSpeed: number): Promise<void> {
    const { EquipTarget } = command;
    return this.give(command.ClientBody.EquipTarget, (builder, request) => {
      const list = EquipTarget.createWeaponsVector(builder, weapons);
      return EquipTarget.createEquipTarget(
        builder,
        request,
        idOf(player),
        team,
        list,
        -1,
        maxSpeed,
      );
    });
  }

  push(player: Client, velocity: Vec3, duration: number): Promise<void> {
    const { PushTarget } = command;
    return this.give(command.ClientBody.PushTarget, (builder, request) => {
      PushTarget.startPushTarget(builder);
      PushTarget.addRequest(builder, request);
      PushTarget.addTarget(builder, idOf(player));
      PushTarget.addVelocity(builder, command.Vec3f.createVec3f(builder, ...velocity));
      PushTarget.addDuration(builder, BigInt(duration));
      return PushTarget.endPushTarget(builder);
    });
  }

  reset(): Promise<void> {
    return this.give(command.ClientBody.ResetRoom, (builder, request) =>
      command.ResetRoom.createResetRoom(builder, request),
    );
  }

  private async give(
    kind: command.ClientBody,
    write: (builder: Builder, request: number) => Offset,
  ): Promise<void> {
    const [builder, request] = [new Builder(), ++this.lastRequest];
    this.client["channel"].queue(finish(builder, kind, write(builder, request)));
    const verdict = await until("the host's verdict", () =>
      this.verdicts.find((each) => each.request() === request),
    );
    assert.equal(wire.Refusal[verdict.refusal()], "None");
  }
}
