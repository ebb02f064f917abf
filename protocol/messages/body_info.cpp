#include "protocol/messages/body_info.hpp"

#include "protocol/transport/channel.hpp"

namespace truearc {
namespace {

// What a message takes besides the text of its names: in all, and for each name.
constexpr std::size_t kBodyInfoBytes = 144;
constexpr std::size_t kBytesPerName = 20;

template <typename Item>
void append_up_to(std::size_t limit, std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
  list.resize(std::min(list.size(), limit));
}

}  // namespace

std::vector<BodyInfo> describe_body(BodyId id, const Body& body) {
  std::vector<BodyInfo> messages;
  std::size_t bytes = kMaxMessageBytes;
  const auto add = [&](std::vector<std::string> BodyInfo::*list, std::string_view name) {
    name = name.substr(0, kMaxBodyNameBytes);
    if (bytes + kBytesPerName + name.size() > kMaxMessageBytes) {
      messages.push_back({.body = id,
                          .name = body.name.substr(0, kMaxBodyNameBytes),
                          .is_obstacle = body.is_obstacle,
                          .eye = body.eye});
      bytes = kBodyInfoBytes + messages.back().name.size();
    }
    (messages.back().*list).emplace_back(name);
    bytes += kBytesPerName + name.size();
  };
  for (const Part& part : body.parts) add(&BodyInfo::parts, part.name);
  for (const Bone& bone : body.bones()) add(&BodyInfo::bones, bone.name);
  for (const Joint& joint : body.joints()) add(&BodyInfo::joints, joint.name);
  for (const Clip& clip : body.clips()) {
    add(&BodyInfo::clips, clip.name);
    messages.back().clip_lengths.push_back(clip.length);
  }
  return messages;
}

void add_body_info(std::vector<BodyInfo>& bodies, const BodyInfo& more) {
  if (raw(more.body) == bodies.size()) bodies.push_back({more.body, more.name});
  if (raw(more.body) >= bodies.size()) return;
  BodyInfo& body = bodies[raw(more.body)];
  body.is_obstacle = more.is_obstacle;
  body.eye = more.eye;
  append_up_to(kMaxParts, body.parts, more.parts);
  append_up_to(kMaxBones, body.bones, more.bones);
  append_up_to(kMaxJoints, body.joints, more.joints);
  append_up_to(kMaxClips, body.clips, more.clips);
  append_up_to(kMaxClips, body.clip_lengths, more.clip_lengths);
}

}  // namespace truearc
