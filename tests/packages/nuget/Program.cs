using System;
using TrueArc;

const string Text = @"
material.pine.preset = 'pine'
weapon.rifle.preset = '762'
world.box = [{ name = 'plank', min = [5, -1, -1], max = [5.04, 1, 1], material = 'pine' }]";

using Game game = Game.Parse(Text, "game.toml", Axes.Native);
using var match = new Match(game);
Shot shot = Shot.Default;
shot.Direction = new Vec3(1, 0, 0);
match.Fire(shot);
match.Step();

var events = new FlightEvent[8];
int count = match.ReadEvents(events);
Console.WriteLine(string.Join(" ", Array.ConvertAll(events[..count], each => each.Kind)));
