// What the tests of importing share.
#pragma once

#include "scene/test_scenes.hpp"
#include "testing/folders.hpp"

namespace shadowbench {

/// `table` is further members of the `import` table, and `members` of the scenario.
inline std::shared_ptr<const Scenario> imported(const TestModel& model, const std::string& table = "",
                                                const std::string& members = "") {
  const ScratchFolder folder;
  const std::string bytes = model.glb();
  const std::string name = std::to_string(std::hash<std::string>{}(bytes));
  const std::string text = fmt::format(R"({{"import": {{"file": "{}"{}}}{}}})", name, table, members);
  keep_fuzz_seed("scenario", text);
  folder.write(name, bytes);
  return load_scenario(folder.write("s.json", text));
}

inline std::string one_step(const std::string& patch) {
  return R"(, "steps": [{"frame": 1, "patch": {)" + patch + "}}]";
}

inline TestModel lone_triangle() {
  TestModel model;
  model.add("nodes", R"({"name": "a", "mesh": $0})", {model.triangle()});
  return model;
}

/// The triangle's last corner follows the joint "bone", which stands at (0, 1, 0), and its second half does.
inline TestModel skinned_triangle() {
  TestModel model;
  const int mesh = model.triangle(R"("JOINTS_0": $0, "WEIGHTS_0": $1)", "",
                                  {model.accessor<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}),
                                   model.accessor("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0})});
  model.add("nodes", R"({"name": "skin", "mesh": $0, "skin": 0, "translation": [100, 0, 0]})", {mesh});
  model.add("nodes", R"({"children": [2]})");
  model.add("nodes", R"({"name": "bone", "translation": [0, 1, 0]})");
  model.add("skins", R"({"joints": [1, 2], "inverseBindMatrices": $0})",
            {model.accessor("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                     1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1})});
  return model;
}

inline std::shared_ptr<const Scenario> bare_model(const TestModel& model) {
  const ScratchFolder folder;
  return load_scenario(folder.write("m.glb", model.glb()));
}

inline std::filesystem::path case_file(const std::string& name) {
  return source_folder() / "harness/scene/importing/cases" / (name + ".gltf");
}

/// A scenario that imports a file. `table` is further members of its `import`.
inline std::shared_ptr<const Scenario> importing(const std::filesystem::path& file,
                                                 const std::string& table = "") {
  return parse_scenario(fmt::format(R"({{"import": {{"file": "{}"{}}}}})", file.filename().string(), table),
                        file.parent_path() / "s.json");
}

}  // namespace shadowbench
