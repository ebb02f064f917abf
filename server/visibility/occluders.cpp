#include "server/visibility/occluders.hpp"

#include "sim/world/mesh_shape.hpp"

namespace truearc::visibility {
namespace {

// A face this many metres from a block is taken to touch it, which covers rounding and widening.
constexpr double kTouchMargin = 0.01;
// Beyond this many boxes, changes or differences are merged, which only costs sharing.
constexpr std::size_t kMaxBoxes = 256;

constexpr Work kWorkPerSearch = 600;
constexpr Work kWorkPerFace = 80;

void add_box(std::vector<IntBox>& boxes, const Bounds& bounds) {
  const IntBox blocks = blocks_of(points_of(bounds.widened(kSpacing)));
  if (boxes.size() < kMaxBoxes) return boxes.push_back(blocks);
  const auto growth = [&blocks](IntBox box) {
    const double before = box.volume();
    box.add(blocks);
    return box.volume() - before;
  };
  std::ranges::min_element(boxes, {}, growth)->add(blocks);
}

struct Ball {
  Vec3 centre;
  double radius;
};

Ball ball_around(const Bounds& box) {
  return {lerp(box.min, box.max, 0.5), distance(box.min, box.max) / 2};
}

}  // namespace

Occluders::Occluders(const World& world, Sweeper& sweeper)
    : world_(world),
      sweeper_(sweeper),
      is_opaque_(world.objects().size()),
      is_present_(world.objects().size(), true) {
  for (const ObjectId whole : world.mesh().absent)
    world.objects().for_each_in(whole, [this](ObjectId part) { is_present_[raw(part)] = false; });
  for (const auto& [whole, material] : world.mesh().surfaces) {
    if (!world.material(material).is_opaque || is_opaque_[raw(whole)]) continue;
    world.objects().for_each_in(whole, [this](ObjectId part) { is_opaque_[raw(part)] = true; });
  }
  for (const auto& [id, shape] : world.movers()) {
    const auto is_opaque = [&](const Surface& surface) {
      return world.material(surface.material).is_opaque;
    };
    if (std::ranges::any_of(shape->mesh().surfaces, is_opaque))
      movers_.emplace(id, OpaqueMover{shape.get(), {}, shape->bounds()});
  }
}

void Occluders::switch_object(ObjectId object, bool is_present) {
  if (!is_opaque_[raw(object)] || is_present_[raw(object)] == is_present) return;
  is_present_[raw(object)] = is_present;
  if (world_.bounds(object).empty()) return;
  if (switched_.erase(object) == 0) switched_.insert(object);
  const std::optional<ObjectId> mover = world_.mover_of(object);
  const auto found = mover ? movers_.find(*mover) : movers_.end();
  const Bounds& bounds = world_.bounds(object);
  add_box(changes_, found == movers_.end() ? bounds : found->second.pose.bounds(bounds));
}

void Occluders::move(const ObjectMove& move) {
  const auto found = movers_.find(move.object);
  if (found == movers_.end()) return;
  auto& [shape, pose, bounds, moved_at] = found->second;
  const Keyframe keyframe = keyframe_of(move.pose);
  const Transform next = Transform::from_parts(keyframe.position, normalized(keyframe.rotation));
  if (next == pose) return;
  if (!moved_at) add_box(changes_, bounds);
  displaced_.insert(move.object);
  pose = next;
  bounds = pose.bounds(shape->bounds());
  moved_at = move.pose.time;
}

void Occluders::settle(Instant now) {
  for (auto id = displaced_.begin(); id != displaced_.end();) {
    OpaqueMover& mover = movers_.at(*id);
    if (mover.moved_at && now - *mover.moved_at >= kSettlingTime) {
      mover.moved_at.reset();
      add_box(changes_, mover.bounds);
    }
    id = !mover.moved_at && mover.pose == Transform{} ? displaced_.erase(id) : std::next(id);
  }
  if (!changes_.empty()) find_differences();
}

void Occluders::find_differences() {
  differences_.clear();
  for (const ObjectId object : switched_) add_box(differences_, world_.bounds(object));
  for (const ObjectId id : displaced_) {
    const OpaqueMover& mover = movers_.at(id);
    add_box(differences_, mover.shape->bounds());
    if (!mover.moved_at) add_box(differences_, mover.bounds);
  }
}

bool Occluders::hides(const Surface& surface) const {
  return world_.material(surface.material).is_opaque && is_present_[raw(surface.object)];
}

bool Occluders::gather(const Int3& block, std::vector<Triangle>& faces, Work& work) {
  const Bounds box = bounds_of({block, block}).widened(kTouchMargin);
  const Ball ball = ball_around(box);
  bool has_passable_face = false;
  const auto consider = [&](const Triangle& face, const Surface& surface) {
    work += kWorkPerFace;
    if (!hides(surface) || !face.bounds().overlaps(box)) return;
    faces.push_back(face);
    if ((world_.material(surface.material).blocks & kPlayerLayer) == 0) has_passable_face = true;
  };
  faces.clear();
  work += kWorkPerSearch + 4 * std::ssize(movers_);
  sweeper_.find_near(ball.centre, ball.radius, kEveryFace, near_);
  for (const TriangleId id : near_) consider(world_.triangle(id), world_.surface(id));
  for (const auto& entry : movers_) {
    const OpaqueMover& mover = entry.second;
    if (mover.moved_at || !mover.bounds.overlaps(box)) continue;
    const Transform& pose = mover.pose;
    mover.shape->visit_near({pose.local_point(ball.centre), {}}, ball.radius, [&](TriangleId id) {
      const auto [a, b, c] = mover.shape->triangle(id);
      consider({pose.point(a), pose.point(b), pose.point(c)}, mover.shape->surface(id));
    });
  }
  return has_passable_face;
}

bool Occluders::has_any_in(const IntBox& blocks) {
  const Bounds box = bounds_of(blocks).widened(kTouchMargin);
  const auto is_in_box = [&](const auto& entry) { return entry.second.bounds.overlaps(box); };
  const auto counts = [&](TriangleId id) {
    return hides(world_.surface(id)) && world_.triangle(id).bounds().overlaps(box);
  };
  const Ball ball = ball_around(box);
  return std::ranges::any_of(movers_, is_in_box) ||
         sweeper_.is_near_more_than(0, ball.centre, ball.radius, kEveryFace, std::cref(counts));
}

bool Occluders::is_clear(const Vec3& from, const Vec3& to, Work& work) {
  work += kWorkPerSearch + 20 * std::ssize(movers_);
  const auto is_in_way = [&](const auto& entry) {
    const std::optional<Chord> chord = chord_through(entry.second.bounds, {from, to - from});
    return !entry.second.moved_at && chord && chord->leave >= 0 && chord->enter <= 1;
  };
  const auto blocks = [&](TriangleId id) {
    work += kWorkPerSearch;
    return hides(world_.surface(id));
  };
  return !sweeper_.first_blocking(from, to, 0, kEveryFace, blocks) &&
         std::ranges::none_of(movers_, is_in_way);
}

}  // namespace truearc::visibility
