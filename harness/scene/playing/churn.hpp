// Which instances `churn` replaces on each frame, and where the new ones stand.
#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec3.hpp>

namespace shadowbench {

/// Each group of objects has one place more than it has members. On every frame the instance of one member
/// leaves, and a new one appears in the place that was empty. So the scene stays as dense, and as much of it
/// is in the lights' reach, however long it plays.
struct Churn {
  struct Member {
    std::uint32_t object = 0;
    /// On the ground.
    glm::vec3 first_place{0};
  };
  struct Group {
    /// A range of `members`, never empty.
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    glm::vec3 spare_place{0};
  };
  /// The instance that stands for an object.
  struct Instance {
    std::uint32_t object = 0;
    std::uint32_t id = 0;
    /// Added to the object's position.
    glm::vec3 offset{0};
  };

  std::vector<Member> members;
  std::vector<Group> groups;
  /// Past the ids of all objects and blocks.
  std::uint32_t first_id = 0;

  /// What a group gains on a frame after the first. An id returns only after about four billion others.
  [[nodiscard]] Instance added(std::uint32_t group, std::uint32_t frame) const {
    const auto& [first, size, spare_place] = groups[group];
    const std::uint64_t turn = frame - 1;
    const Member& member = members[first + turn % size];
    const std::uint64_t place = (turn + size) % (size + 1);
    return {member.object,
            first_id + static_cast<std::uint32_t>((turn * groups.size() + group) % (UINT32_MAX - first_id)),
            (place < size ? members[first + place].first_place : spare_place) - member.first_place};
  }
};

}  // namespace shadowbench
