// A caller of every C++ header of version 0.1.0. It must compile and exit 0 without being edited.
#include <cstdio>

#include <shadow_cache/culler.hpp>
#include <shadow_cache/faces.hpp>
#include <shadow_cache/policy.hpp>
#include <shadow_cache/row_cache.hpp>

using namespace shadow_cache;

namespace {

int failures = 0;

void expect(bool holds, const char* what) {
  if (!holds) std::printf("failure %d: %s\n", ++failures, what);
}

/// Its structs are filled by position, so a member that moves is noticed.
FrameInputs lamp_and_crate(const std::vector<Matrix>& models) {
  static constexpr std::array<std::uint32_t, 4> ZEROS{};
  static constexpr std::uint32_t ONE = 1;
  static constexpr float RANGE = 10;
  static constexpr Box BOUNDS{{-1, -1, -1}, {1, 1, 1}};
  const void* const zero = ZEROS.data();
  return {
      AtlasLayout{0, 1, 0, 64, 64},
      Lights{1, {&ONE, 0}, {zero, 0}, {zero, 0}, {zero, 0}, {&RANGE, 0}, {zero, 0}, {zero, 0}, {&ONE, 0}},
      Instances{1, models, {zero, 0}, {zero, 0}, {&ONE, 0}, {&ONE, 0}},
      Blocks{},
      Meshes{1, {&BOUNDS, 0}, {zero, 0}, {zero, 0}},
      Materials{1, {zero, 0}, {zero, 0}, {zero, 0}, {zero, 0}, {zero, 0}, {zero, 0}, {zero, 0}, {zero, 0}},
      Textures{},
      true,
      0.05F};
}

class OneFacePolicy : public Policy {
 public:
  const Plan& plan(const FrameInputs& /*frame*/) override { return plan_; }

 private:
  Plan plan_{
      {Redraw{0, 0, Rect{0, 0, 64, 64}, Operation::redraw, Cause{Reason::uncached, 0, 0}, 0, 0}}, false, {}};
};

}  // namespace

int main() {
  std::vector<Matrix> models = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}};
  const FrameInputs frame = lamp_and_crate(models);
  const std::unique_ptr<Policy> precise = make_policy(POLICY_NAMES[2]);
  ShadowRowCache rows;
  const SceneGeometry before = instance_geometry(frame);
  expect(precise->plan(frame).redraws.size() == face_count(LightKind::point), "the first frame is drawn");
  expect(rows.stale_rows(frame).point.at(0).has_value(), "the first frame is stale");
  expect(precise->plan(frame).redraws.empty() && !rows.stale_rows(frame).point.at(0),
         "a still frame is kept");
  expect(before.matches(instance_geometry(frame)) && precise->bytes_kept() > 0, "geometry is remembered");

  models[0][12] += 1;
  const Plan& moved = precise->plan(frame);
  expect(moved.redraws.at(0).cause == Cause{Reason::instance_moved, 1, 0}, "a move names its instance");
  SceneTables tables;
  scene_tables(frame, tables);
  expect(reason_name(before.difference(tables, frame.instances).value_or(Cause{}).reason) == "instance moved",
         "a difference");

  OneFacePolicy own;
  Culler culler;
  const Plan& culled = culler.with_casters(frame, own.plan(frame));
  expect(culled.lists_casters && culled.casters_of(culled.redraws.at(0)).size() == 1,
         "the crate is in face +x");
  expect(face_name(LightKind::point, 0) == "+x" && point_face_axes(0).forward == Vec3{1, 0, 0}, "face +x");
  expect(face_axes(frame.lights, 0, 0).forward == spot_axes({2, 0, 0}, 45).forward, "a spot's axis");

  RowKeys keys;
  caster_row_keys(frame, keys);
  expect(keys.point.at(0) == std::array<double, POINT_KEY_WIDTH>{1, 0, 0, 0, 10}, "a row's key");
  std::vector<ShadowMaterial> materials;
  shadow_material_state(frame.materials, materials);
  materials.at(0).alpha_cutoff = 1;
  const auto column = first_different_column(materials[0], shadow_material(frame.materials, 0));
  expect(SHADOW_MATERIAL_COLUMNS.at(column.value_or(0)) == "alpha_cutoff", "the column that differs");
  std::vector<std::uint32_t> pixels;
  albedo_pixel_state(frame.materials, frame.textures, pixels);
  expect(pixels.size() == 1 && !is_cutout(AlphaMode::blend) && frame.owns_row(0), "the inputs' helpers");
  return failures;
}
