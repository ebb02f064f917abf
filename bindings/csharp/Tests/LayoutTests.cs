using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace TrueArc.Tests {

  /// <summary>Holds the binding to the released header, as GCC describes it.</summary>
  static class LayoutTests {
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;
    static readonly string[] facts = File.ReadAllLines("tests/capi/released.txt");
    static readonly Dictionary<string, string> renamed = new Dictionary<string, string> {
      { "event", "flightevent" }, { "preview", "previewbuffers" }, { "[3+1]float64", "rotation" },
      { "animation", "bodyanimation" }, { "box", "boxpart" }, { "ray", "roomray" }
    };

    static string Plain(string name) {
      string plain = name.Replace("truearc_", "").Replace("_", "").ToLowerInvariant();
      return renamed.TryGetValue(plain, out string other) ? other : plain;
    }

    static string ShapeOf(string type) {
      if (type.StartsWith("*", StringComparison.Ordinal) ||
          type.StartsWith("func", StringComparison.Ordinal) ||
          type.EndsWith("_fn", StringComparison.Ordinal))
        return "pointer";
      var array = Regex.Match(type, @"^\[(\d+)\+1\](u?int8|float64)");
      if (array.Success && Plain(type) != "rotation") {
        string item = array.Groups[2].Value == "float64" ? "double" : "byte";
        return $"{item} {int.Parse(array.Groups[1].Value, null) + 1}";
      }
      return type == "" ? "void"
                        : Plain(type).Replace("float64", "double").Replace("status", "int32");
    }

    static string ShapeOf(Type type) {
      if (type.IsPointer || !type.IsValueType || type == typeof(IntPtr))
        return "pointer";
      if (type.IsEnum)
        return ShapeOf(Enum.GetUnderlyingType(type));
      return type == typeof(UIntPtr) ? "uint64" : type.Name.ToLowerInvariant();
    }

    static string ShapeOf(FieldInfo field) {
      var buffer = field.GetCustomAttribute<FixedBufferAttribute>();
      return buffer == null ? ShapeOf(field.FieldType)
                            : $"{ShapeOf(buffer.ElementType)} {buffer.Length}";
    }

    public static void StructsHaveTheHeadersFields() {
      var structs = facts.Select(line => line.Split(new[] { ' ' }, 5))
                        .Where(words => words[0] == "field")
                        .GroupBy(words => Plain(words[1]))
                        .ToArray();
      Expect.Equal(structs.Length > 20, true);
      foreach (var fields in structs) {
        Type type = typeof(Game).Assembly.GetTypes().Single(each => each.IsValueType &&
                                                                    Plain(each.Name) == fields.Key);
        var ours = type.GetFields(Any | BindingFlags.Instance)
                       .OrderBy(field => field.MetadataToken)
                       .Select(field => $"{Plain(field.Name)} {ShapeOf(field)}");
        var theirs = fields.Select(words => $"{Plain(words[3])} {ShapeOf(words[4])}");
        Expect.Equal(string.Join(", ", ours), string.Join(", ", theirs), type.Name);
      }
    }

    public static void FunctionsHaveTheHeadersSignatures() {
      MethodInfo[] functions =
          new[] { "TrueArc.Native", "TrueArc.ServerNative" }
              .Select(typeof(Game).Assembly.GetType)
              .SelectMany(type => type.GetMethods(Any | BindingFlags.Static |
                                                  BindingFlags.DeclaredOnly))
              .ToArray();
      Expect.Equal(functions.Length > 50, true);
      foreach (MethodInfo function in functions) {
        var fact =
            facts.Select(line => Regex.Match(line, $@"^func {function.Name} \((.*)\) ?(.*)$"))
                .Single(match => match.Success);
        string parameters = Regex.Replace(fact.Groups[1].Value, @"\([^)]*\)", "");
        var theirs = parameters.Split(new[] { ", " }, StringSplitOptions.RemoveEmptyEntries)
                         .Append(fact.Groups[2].Value)
                         .Select(ShapeOf);
        var ours = function.GetParameters()
                       .Select(each => each.ParameterType)
                       .Append(function.ReturnType)
                       .Select(ShapeOf);
        Expect.Equal(string.Join(", ", ours), string.Join(", ", theirs), function.Name);
      }
    }

    public static void EnumsHaveTheHeadersValues() {
      var prefixes = new Dictionary<Type, string> {
        { typeof(Status), "" },          { typeof(LogLevel), "log" },
        { typeof(NameList), "" },        { typeof(Drag), "drag" },
        { typeof(OnHit), "onhit" },      { typeof(Rewind), "rewind" },
        { typeof(EventKind), "event" },  { typeof(StopReason), "stop" },
        { typeof(Source), "" },          { typeof(Ruling), "" },
        { typeof(Role), "role" },        { typeof(ClientState), "" },
        { typeof(NoticeKind), "notice" }, { typeof(ThrustAlong), "thrustalong" },
        { typeof(Guidance), "guidance" }, { typeof(Breaks), "breaks" },
        { typeof(PartShape), "shape" },  { typeof(FriendlyFire), "friendlyfire" },
        { typeof(PlayerState), "" }, { typeof(Atmosphere), "atmosphere" },
        { typeof(OrderKind), "order" }
      };
      foreach (var entry in prefixes) {
        foreach (object value in Enum.GetValues(entry.Key)) {
          string fact = Plain($"const TRUEARC_{entry.Value}{value} = {(int)value}");
          Expect.Equal(facts.Select(Plain).Contains(fact), true, fact);
        }
      }
    }

    public static void ConstantsHaveTheHeadersValues() {
      var ours = new Dictionary<string, object> {
        { "NONE", Library.None },
        { "FIRST_HOST_TARGET", Library.FirstHostTarget },
        { "MAX_HIT_PARTS", Library.MaxHitParts },
        { "MAX_PARTS", Library.MaxParts },
        { "MAX_JOINTS", Library.MaxJoints },
        { "MAX_OBJECT_MOVES", Library.MaxObjectMoves },
        { "PLAYER_BODY", Library.PlayerBody },
        { "UNLIMITED", Library.Unlimited },
        { "MAX_MESSAGE_SIZE", Library.MaxMessageSize },
        { "MAX_CHECKPOINT_SIZE", Library.MaxCheckpointSize },
        { "LAYER_PLAYER", Library.LayerPlayer },
        { "LAYER_BULLET", Library.LayerBullet },
        { "TO_HOSTS", Recipients.Hosts },
        { "TO_ALL", Recipients.All }
      };
      foreach (var entry in ours) {
        string start = $"const TRUEARC_{entry.Key} = ";
        string text = facts.Single(line => line.StartsWith(start, StringComparison.Ordinal))
                          .Substring(start.Length);
        long theirs = Convert.ToInt64(text, text.Contains("x") ? 16 : 10);
        Expect.Equal(Convert.ToInt64(entry.Value, null), theirs, entry.Key);
      }
    }
  }

}
