using System;
using System.Runtime.InteropServices;

#pragma warning disable 649  // Some fields are only ever written by the library.

namespace TrueArc {

  /// <summary>truearc.h, as it is. The tests hold these declarations to the header's.</summary>
  internal static unsafe class Native {
    const string Name = "truearc";
    const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;
    internal const uint Reliable = 1;
    internal const double OwnSpread = -1;

    internal struct Log {
      public IntPtr Write, User;
    }

    internal struct Mesh {
      public uint Size, Flags;
      public void* Vertices, Corners, Materials;
      public uint VertexStride, VertexCount, TriangleCount, Material;
    }

    internal struct PreviewBuffers {
      public uint Size, EventSize;
      public double Interval, Horizon;
      public Point* Points;
      public FlightEvent* Events;
      public uint PointCapacity, EventCapacity, PointCount, EventCount, EventsLeftOut;
      public int IsComplete;
    }

    internal struct MatchOptions {
      public uint Size, TickRate;
      public ulong MaxProjectiles;
      public Log Log;
      public EventKinds MutedEvents;
      public uint Reserved;
    }

    internal struct Target {
      public uint Size, Id, Team, PartCount;
      public double Mass;
      public Part* Parts;
      public BoxPart* Boxes;
      public uint BoxCount, Body;
      public int IsObstacle;
      public uint Reserved;
    }

    internal struct Ticket {
      public uint Size;
      public Role Role;
      public uint Team, WeaponCount;
      public IntPtr Weapons, Server, Player, Room;
    }

    internal struct ClientOptions {
      public uint Size;
      public Role Role;
      public IntPtr Token, Game;
      public Log Log;
      public EventKinds MutedEvents;
      public uint Reserved;
    }

    [DllImport(Name)]
    internal static extern IntPtr truearc_version();
    [DllImport(Name)]
    internal static extern uint truearc_simulation_version();
    [DllImport(Name)]
    internal static extern uint truearc_features();
    [DllImport(Name)]
    internal static extern IntPtr truearc_last_error();
    [DllImport(Name)]
    internal static extern Status truearc_game_load([MarshalAs(Utf8)] string path, Log* log,
                                                    out IntPtr game);
    [DllImport(Name)]
    internal static extern Status truearc_game_parse([MarshalAs(Utf8)] string text,
                                                     [MarshalAs(Utf8)] string path, Log* log,
                                                     out IntPtr game);
    [DllImport(Name)]
    internal static extern Status truearc_game_bake(Handle game, byte* bytes, UIntPtr capacity,
                                                    out UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_game_unbake(byte* bytes, UIntPtr size, out IntPtr game);
    [DllImport(Name)]
    internal static extern void truearc_game_destroy(IntPtr game);
    [DllImport(Name)]
    internal static extern uint truearc_game_count(Handle game, NameList list);
    [DllImport(Name)]
    internal static extern IntPtr truearc_game_name(Handle game, NameList list, uint id);
    [DllImport(Name)]
    internal static extern Status truearc_game_find(Handle game, NameList list,
                                                    [MarshalAs(Utf8)] string name, out uint id);
    [DllImport(Name)]
    internal static extern uint truearc_game_count_in(Handle game, uint body, NameList list);
    [DllImport(Name)]
    internal static extern IntPtr truearc_game_name_in(Handle game, uint body, NameList list,
                                                       uint id);
    [DllImport(Name)]
    internal static extern Status truearc_game_find_in(Handle game, uint body, NameList list,
                                                       [MarshalAs(Utf8)] string name, out uint id);
    [DllImport(Name)]
    internal static extern Status truearc_game_clip_length(Handle game, uint body, uint clip,
                                                           out double seconds);
    [DllImport(Name)]
    internal static extern Status truearc_game_object(Handle game, uint id, ObjectInfo* info,
                                                      UIntPtr infoSize);
    [DllImport(Name)]
    internal static extern Status truearc_game_hashes(Handle game, out ulong rules,
                                                      out ulong level);
    [DllImport(Name)]
    internal static extern Status truearc_builder_create(IntPtr start, out IntPtr builder);
    [DllImport(Name)]
    internal static extern void truearc_builder_destroy(IntPtr builder);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_air(Handle builder, Air* air);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_friendly_fire(Handle builder,
                                                                    FriendlyFire rule);
    [DllImport(Name)]
    internal static extern Status truearc_builder_add_material(Handle builder,
                                                               [MarshalAs(Utf8)] string name,
                                                               Material* material, out uint id);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_drag_curve(Handle builder, uint id, Drag drag,
                                                                 MachPoint* points, UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_material_key(Handle builder, uint id,
                                                                   [MarshalAs(Utf8)] string key,
                                                                   double value);
    [DllImport(Name)]
    internal static extern Status truearc_builder_add_weapon(Handle builder,
                                                             [MarshalAs(Utf8)] string name,
                                                             Weapon* weapon, out uint id);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_weapon_user(Handle builder, uint id,
                                                                  [MarshalAs(Utf8)] string json);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_weapon_key(Handle builder, uint id,
                                                                 [MarshalAs(Utf8)] string key,
                                                                 double value);
    [DllImport(Name)]
    internal static extern Status truearc_builder_add_mesh(Handle builder,
                                                           [MarshalAs(Utf8)] string name,
                                                           Mesh* mesh, out uint objectId);
    [DllImport(Name)]
    internal static extern Status truearc_builder_add_box(Handle builder,
                                                          [MarshalAs(Utf8)] string name, Vec3* min,
                                                          Vec3* max, uint material,
                                                          out uint objectId);
    [DllImport(Name)]
    internal static extern Status truearc_builder_set_movable(Handle builder, uint objectId,
                                                              uint mover);
    [DllImport(Name)]
    internal static extern Status truearc_builder_build(Handle builder, out IntPtr game);
    [DllImport(Name)]
    internal static extern Status truearc_game_weapon(Handle game, uint id, Weapon* weapon,
                                                      UIntPtr weaponSize);
    [DllImport(Name)]
    internal static extern IntPtr truearc_game_weapon_user(Handle game, uint id);
    [DllImport(Name)]
    internal static extern Status truearc_game_weapon_key(Handle game, uint id,
                                                          [MarshalAs(Utf8)] string key,
                                                          out double value);
    [DllImport(Name)]
    internal static extern Status truearc_game_aim(Handle game, Aim* aim);
    [DllImport(Name)]
    internal static extern Status truearc_match_create(Handle game, MatchOptions* options,
                                                       out IntPtr match);
    [DllImport(Name)]
    internal static extern void truearc_match_destroy(IntPtr match);
    [DllImport(Name)]
    internal static extern Status truearc_match_get_info(Handle match, MatchInfo* info,
                                                         UIntPtr infoSize);
    [DllImport(Name)]
    internal static extern Status truearc_match_add_target(Handle match, Target* target,
                                                           Pose* pose);
    [DllImport(Name)]
    internal static extern Status truearc_match_move_target(Handle match, uint target, Pose* pose);
    [DllImport(Name)]
    internal static extern Status truearc_match_parts(Handle match, uint target, long time,
                                                      PartPose* parts, UIntPtr partSize,
                                                      UIntPtr capacity, out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_match_set_team(Handle match, uint target, uint team);
    [DllImport(Name)]
    internal static extern Status truearc_match_remove_target(Handle match, uint target);
    [DllImport(Name)]
    internal static extern Status truearc_match_set_object(Handle match, uint objectId,
                                                           int isPresent);
    [DllImport(Name)]
    internal static extern Status truearc_match_move_object(Handle match, long time,
                                                            ObjectPose* pose);
    [DllImport(Name)]
    internal static extern Status truearc_match_set_contact_callback(Handle match, IntPtr callback,
                                                                     IntPtr user);
    [DllImport(Name)]
    internal static extern Status truearc_match_fire(Handle match, Shot* shot);
    [DllImport(Name)]
    internal static extern Status truearc_match_order(Handle match, Order* order);
    [DllImport(Name)]
    internal static extern Status truearc_match_fire_many(Handle match, Shot* shots, UIntPtr size,
                                                          UIntPtr count, out UIntPtr fired);
    [DllImport(Name)]
    internal static extern Status truearc_match_step(Handle match);
    [DllImport(Name)]
    internal static extern Status truearc_match_read_events(Handle match, FlightEvent* events,
                                                            UIntPtr eventSize, UIntPtr capacity,
                                                            out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_match_projectiles(Handle match, Projectile* projectiles,
                                                            UIntPtr projectileSize,
                                                            UIntPtr capacity, out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_match_preview(Handle match, Shot* shot,
                                                        PreviewBuffers* preview);
    [DllImport(Name)]
    internal static extern Status truearc_match_save(Handle match, byte* bytes, UIntPtr capacity,
                                                     out UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_match_restore(Handle match, byte* bytes, UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_key_make(byte* key, UIntPtr capacity);
    [DllImport(Name)]
    internal static extern Status truearc_token_make([MarshalAs(Utf8)] string key, Ticket* ticket,
                                                     byte* token, UIntPtr capacity);
    [DllImport(Name)]
    internal static extern Status truearc_client_connect(ClientOptions* options, out IntPtr client);
    [DllImport(Name)]
    internal static extern void truearc_client_destroy(IntPtr client);
    [DllImport(Name)]
    internal static extern Status truearc_client_update(Handle client);
    [DllImport(Name)]
    internal static extern Status truearc_client_simulate_link(Handle client, double latency,
                                                               double jitter, double loss);
    [DllImport(Name)]
    internal static extern Status truearc_client_get_info(Handle client, ClientInfo* info,
                                                          UIntPtr infoSize);
    [DllImport(Name)]
    internal static extern uint truearc_client_count(Handle client, NameList list);
    [DllImport(Name)]
    internal static extern IntPtr truearc_client_name(Handle client, NameList list, uint id);
    [DllImport(Name)]
    internal static extern Status truearc_client_find(Handle client, NameList list,
                                                      [MarshalAs(Utf8)] string name, out uint id);
    [DllImport(Name)]
    internal static extern uint truearc_client_count_in(Handle client, uint body, NameList list);
    [DllImport(Name)]
    internal static extern IntPtr truearc_client_name_in(Handle client, uint body, NameList list,
                                                         uint id);
    [DllImport(Name)]
    internal static extern Status truearc_client_find_in(Handle client, uint body, NameList list,
                                                         [MarshalAs(Utf8)] string name,
                                                         out uint id);
    [DllImport(Name)]
    internal static extern Status truearc_client_clip_length(Handle client, uint body, uint clip,
                                                             out double seconds);
    [DllImport(Name)]
    internal static extern Status truearc_client_weapon(Handle client, uint id, WeaponInfo* info,
                                                        UIntPtr infoSize);
    [DllImport(Name)]
    internal static extern IntPtr truearc_client_weapon_user(Handle client, uint id);
    [DllImport(Name)]
    internal static extern IntPtr truearc_refusal_name(int refusal);
    [DllImport(Name)]
    internal static extern Status truearc_client_fire(Handle client, Shot* shot, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_client_order(Handle client, Order* order,
                                                       out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_client_read_notices(Handle client, Notice* notices,
                                                              UIntPtr noticeSize, UIntPtr capacity,
                                                              out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_client_read_events(Handle client, FlightEvent* events,
                                                             UIntPtr eventSize, UIntPtr capacity,
                                                             out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_client_targets(Handle client, Stance* targets,
                                                         UIntPtr capacity, out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_client_target_states(Handle client, TargetState* states,
                                                               UIntPtr stateSize, UIntPtr capacity,
                                                               out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_client_movers(Handle client, ObjectPose* poses,
                                                        UIntPtr poseSize, UIntPtr capacity,
                                                        out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_client_send(Handle client, uint to, uint flags,
                                                      byte* bytes, UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_client_receive(Handle client, ref uint from, byte* bytes,
                                                         UIntPtr capacity, out UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_player_move(Handle client, Vec3* eye, double yaw);
    [DllImport(Name)]
    internal static extern Status truearc_player_set_posture(Handle client, Posture* posture);
    [DllImport(Name)]
    internal static extern Status truearc_player_parts(Handle client, uint target, PartPose* parts,
                                                       UIntPtr partSize, UIntPtr capacity,
                                                       out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_player_pull_pin(Handle client, uint weapon,
                                                          out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_player_aim(Handle client, Shot* shot);
    [DllImport(Name)]
    internal static extern Status truearc_player_arc(Handle client, Shot* shot,
                                                     PreviewBuffers* preview);
    [DllImport(Name)]
    internal static extern Status truearc_player_preview(Handle client, Shot* shot,
                                                         PreviewBuffers* preview);
    [DllImport(Name)]
    internal static extern Status truearc_player_projectiles(Handle client, Projectile* projectiles,
                                                             UIntPtr projectileSize,
                                                             UIntPtr capacity, out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_host_move_bodies(Handle client, long time,
                                                           Stance* stances, Posture* postures,
                                                           UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_host_place_body(Handle client, Stance* stance, uint body,
                                                          Posture* posture, Seat* seat,
                                                          out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_remove(Handle client, uint target, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_equip(Handle client, uint target, uint team,
                                                     uint* weapons, uint weaponCount,
                                                     out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_body(Handle client, uint target, uint body,
                                                        out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_animate(Handle client, uint target,
                                                       BodyAnimation* animation, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_move_objects(Handle client, long time,
                                                            ObjectPose* poses, UIntPtr count,
                                                            out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_object(Handle client, uint objectId,
                                                          int isPresent, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_state(Handle client, uint target,
                                                         PlayerState state, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_join_state(Handle client, PlayerState state,
                                                              out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_ammo(Handle client, uint target, uint weapon,
                                                        uint rounds, long readyAt,
                                                        out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_spread(Handle client, uint target, uint weapon,
                                                          double spread, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_set_max_speed(Handle client, uint target,
                                                             double maxSpeed, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_push(Handle client, uint target, Vec3* velocity,
                                                    long duration, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_reset(Handle client, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_cast_ray(Handle client, RoomRay* ray,
                                                        out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_test_sight(Handle client, RoomRay* ray,
                                                          out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_save_checkpoint(Handle client, byte* bytes,
                                                               UIntPtr size, out uint request);
    [DllImport(Name)]
    internal static extern Status truearc_host_get_checkpoint(Handle client, byte* bytes,
                                                              UIntPtr capacity, out UIntPtr size);
    [DllImport(Name)]
    internal static extern Status truearc_host_targets(Handle client, TargetInfo* infos,
                                                       UIntPtr infoSize, UIntPtr capacity,
                                                       out UIntPtr count);
    [DllImport(Name)]
    internal static extern Status truearc_host_weapon(Handle client, uint target, uint weapon,
                                                      WeaponInfo* info, UIntPtr infoSize);
  }

}
