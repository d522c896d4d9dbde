#include "gltf/model.hpp"

#include <sys/stat.h>
#include <limits>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include "testing/folders.hpp"
#include "testing/refusal.hpp"
#include "testing/test_model.hpp"

namespace shadowbench::gltf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Points = std::vector<glm::vec3>;

Model parsed(const TestModel& model) {
  return parse_model(model.glb(), "m.glb");
}

std::string model_refusal(const TestModel& model) {
  return refusal_of([&] { parsed(model); });
}

/// Adds a node that shows one primitive.
TestModel& show(TestModel& model, const std::string& primitive, const std::vector<int>& indices) {
  model.add("nodes", R"({"mesh": $0})",
            {model.add("meshes", R"({"primitives": [{)" + primitive + "}]}", indices)});
  return model;
}

TestModel one_triangle() {
  TestModel model;
  model.add("nodes", R"({"mesh": $0})", {model.triangle()});
  return model;
}

std::string draco_triangles(draco::MeshEncoderMethod method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int uv = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  const Points corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1}};
  for (const int attribute : {position, uv}) {
    for (std::uint32_t face = 0; face < 2; ++face) {
      builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face), &corners[face * std::size_t{3}],
                                        &corners[1 + face], &corners[2 - face]);
    }
  }
  const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
  auto metadata = std::make_unique<draco::GeometryMetadata>();
  metadata->AddEntryString("name", "pair");
  if (method == draco::MESH_SEQUENTIAL_ENCODING) mesh->AddMetadata(std::move(metadata));
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 8);
  draco::EncoderBuffer bytes;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*mesh, &bytes).ok());
  return {bytes.data(), bytes.size()};
}

TestModel draco_model(const std::string& bytes) {
  TestModel model;
  model.set("extensionsRequired", R"(["KHR_draco_mesh_compression"])");
  return show(model, R"("attributes": {"POSITION": $0, "TEXCOORD_0": $1}, "indices": $2,
      "extensions": {"KHR_draco_mesh_compression": {"bufferView": $3, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}})",
              {model.add("accessors", R"({"type": "VEC3", "componentType": 5126, "count": 4})"),
               model.add("accessors", R"({"type": "VEC2", "componentType": 5126, "count": 4})"),
               model.add("accessors", R"({"type": "SCALAR", "componentType": 5123, "count": 6})"),
               model.view(bytes)});
}

TEST(Gltf, ReadsEveryTriangleMode) {
  TestModel model;
  const int positions = model.accessor("VEC3", std::vector<float>(18));
  for (int mode = 0; mode <= 6; ++mode)
    show(model, R"("attributes": {"POSITION": $0}, "mode": $1)", {positions, mode});
  show(model, R"("attributes": {"POSITION": $0}, "mode": 6, "indices": $1)",
       {positions, model.accessor<std::uint8_t>("SCALAR", {5, 0, 1, 2})});
  const Model read = parsed(model);
  ASSERT_EQ(read.primitives.size(), 4U);
  EXPECT_THAT(read.primitives[0].indices, ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(read.primitives[1].indices, ElementsAre(0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4));
  EXPECT_THAT(read.primitives[2].indices, ElementsAre(0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5));
  EXPECT_THAT(read.primitives[3].indices, ElementsAre(5, 0, 1, 5, 1, 2));
  EXPECT_THAT(read.notes, ElementsAre(HasSubstr("lines")));
}

TEST(Gltf, ReadsInterleavedSparseAndQuantizedAccessors) {
  TestModel model;
  const int mixed =
      model.view(TestModel::bytes_of<float>({9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9}), R"("byteStride": 16)");
  const int places = model.view("\2");
  const int values = model.view(TestModel::bytes_of<float>({-1, -1, -1}));
  const std::string sparse =
      R"("sparse": {"count": 1, "indices": {"bufferView": $1, "componentType": 5121}, "values": {"bufferView": $2}})";
  for (const std::string& source :
       {std::string(R"("bufferView": $0, "byteOffset": 4.0)"), R"("bufferView": $0, )" + sparse, sparse}) {
    show(model, R"("attributes": {"POSITION": $0})",
         {model.add("accessors", R"({"type": "VEC3", "componentType": 5126, "count": 3, )" + source + "}",
                    {mixed, places, values})});
  }
  for (const char* normalized : {R"("normalized": true)", ""}) {
    show(model, R"("attributes": {"POSITION": $0})",
         {model.accessor<std::int16_t>("VEC3", {32767, -32768, 0, 0, 0, 0, 0, 0, 0}, normalized)});
  }
  const Model read = parsed(model);
  EXPECT_EQ(read.primitives.at(0).positions, (Points{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
  EXPECT_EQ(read.primitives.at(1).positions, (Points{{9, 1, 2}, {9, 4, 5}, {-1, -1, -1}}));
  EXPECT_EQ(read.primitives.at(2).positions, (Points{{0, 0, 0}, {0, 0, 0}, {-1, -1, -1}}));
  EXPECT_EQ(read.primitives.at(3).positions[0], glm::vec3(1, -1, 0));
  EXPECT_EQ(read.primitives.at(4).positions[0], glm::vec3(32767, -32768, 0));
}

TEST(Gltf, DecodesDraco) {
  for (const auto method : {draco::MESH_EDGEBREAKER_ENCODING, draco::MESH_SEQUENTIAL_ENCODING}) {
    const Primitive primitive = parsed(draco_model(draco_triangles(method))).primitives.at(0);
    EXPECT_EQ(primitive.indices.size(), 6U);
    EXPECT_THAT(primitive.positions,
                testing::UnorderedElementsAreArray(Points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1}}));
    for (std::size_t i = 0; i < primitive.positions.size(); ++i)
      EXPECT_EQ(primitive.uvs.at(i), glm::vec2(primitive.positions[i]));
    EXPECT_THAT(model_refusal(draco_model(draco_triangles(method).substr(0, 30))),
                HasSubstr("the Draco data is corrupt"));
  }
}

TEST(Gltf, RefusesDracoCountsPastTheLimitBeforeDecoding) {
  constexpr std::size_t FACE_COUNT_PLACE = 13;
  std::string bytes = draco_triangles(draco::MESH_EDGEBREAKER_ENCODING);
  EXPECT_THAT(model_refusal(draco_model(bytes.replace(FACE_COUNT_PLACE, 1, "\x80\x84\xAF\x5F"))),
              HasSubstr("200000000 triangles over 4 vertices is past the limit"));
}

TEST(Gltf, DecodesMeshopt) {
  const Points points = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  const std::array<unsigned, 3> corners = {0, 2, 1};
  std::array<unsigned char, 256> packed{};
  TestModel model;
  const auto packed_view = [&](std::size_t length, int stride, const char* mode) {
    return model.add(
        "bufferViews",
        fmt::format(R"({{"buffer": 0, "byteLength": {}, "extensions": {{"EXT_meshopt_compression":
        {{"buffer": 0, "byteOffset": {}, "byteLength": {}, "byteStride": {}, "count": 3, "mode": {}}}}}}})",
                    3 * stride, model.store({reinterpret_cast<const char*>(packed.data()), length}), length,
                    stride, mode));
  };
  // The filter's form: an exponent of -8 in the top byte, over a signed mantissa.
  std::vector<glm::uvec3> filtered;
  for (const glm::vec3 point : points)
    filtered.push_back((glm::uvec3(glm::ivec3(point * 256.0F)) & 0xFFFFFFU) | 0xF8000000U);
  const int vertices =
      packed_view(meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 3, 12), 12,
                  R"("ATTRIBUTES", "filter": "EXPONENTIAL")");
  const int triangles = packed_view(
      meshopt_encodeIndexBuffer(packed.data(), packed.size(), corners.data(), 3), 2, R"("TRIANGLES")");
  show(model, R"("attributes": {"POSITION": $0}, "indices": $1)",
       {model.add("accessors", R"({"bufferView": $0, "type": "VEC3", "componentType": 5126, "count": 3})",
                  {vertices}),
        model.add("accessors", R"({"bufferView": $0, "type": "SCALAR", "componentType": 5123, "count": 3})",
                  {triangles})});
  EXPECT_EQ(parsed(model).primitives.at(0).positions, points);
  EXPECT_THAT(parsed(model).primitives.at(0).indices, ElementsAre(0, 2, 1));
}

TEST(Gltf, TakesEachObjectWithItsRequiredMembersAlone) {
  TestModel model = one_triangle();
  for (const char* array : {"materials", "textures", "samplers", "nodes", "scenes"}) model.add(array, "{}");
  model.add("skins", R"({"joints": [1]})");
  model.add("cameras", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
  model.add(
      "animations",
      R"({"channels": [{"sampler": 0, "target": {"path": "scale"}}], "samplers": [{"input": $0, "output": 0}]})",
      {model.accessor("SCALAR", {0, 1, 2})});
  model.set("extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}})");
  EXPECT_EQ(parsed(model).skins.at(0).inverse_binds.at(0), glm::dmat4(1));
}

TEST(Gltf, SaysOnceWhatItSkips) {
  TestModel model = one_triangle();
  model.animate(0, "pointer", "LINEAR", {0}, {0, 0, 0});
  model.animate(0, "pointer", "LINEAR", {0}, {0, 0, 0});
  model.add("nodes", R"({"mesh": 0})");
  model.set("scenes", R"([{"nodes": [0]}, {"nodes": [1]}])");
  model.set("scene", "1");
  model.set("extensionsRequired", R"(["KHR_materials_unlit"])");
  const Model read = parsed(model);
  EXPECT_THAT(read.notes, ElementsAre(HasSubstr("only scene 1"), HasSubstr("outside the scene"),
                                      HasSubstr("animation channels")));
  EXPECT_FALSE(read.nodes[0].primitive);
  EXPECT_TRUE(read.nodes[1].primitive);
}

TEST(Gltf, FindsBuffersWhereTheirUrisSay) {
  const ScratchFolder folder;
  const TestModel model = one_triangle();
  folder.write("in/a+b, é.bin", model.buffer());
  folder.write("outside.bin", model.buffer());
  create_symlink(folder / "outside.bin", folder / "in/link.bin");
  ASSERT_EQ(mkfifo((folder / "in/pipe").c_str(), 0600), 0);
  const auto result = [&](const std::string& uri, bool allow_outside = false) {
    const std::filesystem::path file =
        folder.write("in/M.GLTF", "\xEF\xBB\xBF// Saved on Windows.\r\n" + model.gltf(uri));
    return refusal_of([&] {
      EXPECT_EQ(read_model(file, {allow_outside}).primitives.at(0).positions[1], glm::vec3(1, 0, 0));
    });
  };
  for (const char* uri : {"a+b, é.bin", "a+b%2C%20%C3%A9.bin", "./a%2Bb, é.bin",
                          "data:application/x-any;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
    EXPECT_EQ(result(uri), "accepted");
  }
  for (const std::string& uri :
       std::vector<std::string>{"../outside.bin", "%2E%2E/outside.bin", R"(..\\outside.bin)", "link.bin",
                                folder / "outside.bin"}) {
    EXPECT_THAT(result(uri),
                testing::AllOf(HasSubstr("buffers[0].uri: "), HasSubstr("--allow-outside-files")));
    EXPECT_EQ(result(uri, true), "accepted");
  }
  EXPECT_THAT(result("pipe"), HasSubstr("not a regular file"));
  EXPECT_THAT(result("absent.bin"), HasSubstr("No such file"));
  EXPECT_THAT(result("data:application/x-any;base64,AAAA"), HasSubstr("truncated"));
}

TEST(Gltf, RefusesBadEntriesWithPlaceAndCause) {
  for (const auto& [array, json, message] : std::initializer_list<std::array<const char*, 3>>{
           {"nodes", R"({"children": [1]})", "nodes[1].children: a cycle"},
           {"nodes", R"({"children": [0, 0]})", "nodes[1].children: node 0 is already a child"},
           {"nodes", R"({"mesh": 1})", "nodes[1].mesh: the index 1 is out of range"},
           {"nodes", R"({"mesh": "0"})", "nodes[1].mesh: expected a number"},
           {"nodes", R"({"mesh": 0, "mesh": 0})", "nodes[1].mesh: duplicate key"},
           {"nodes", R"({"scale": [1, 1]})", "nodes[1].scale: expected 3 values"},
           {"nodes", R"({"extensions": {"KHR_lights_punctual": {"light": 0}}})",
            "nodes[1].extensions.KHR_lights_punctual.light: the index 0"},
           {"materials", R"({"alphaMode": "MSK"})",
            R"(materials[0].alphaMode: unknown value "MSK"; did you mean "MASK"?)"},
           {"bufferViews", R"({"buffer": 0, "byteOffset": 4, "byteLength": 36})",
            "bufferViews[1]: it ends at byte 40, past its buffer's 36"},
           {"accessors", R"({"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 4})",
            "accessors[1]: it ends at byte 48"},
           {"accessors", R"({"type": "VEC3", "componentType": 5126, "count": 2000000000})",
            "accessors[1].count: 2000000000 is out of range"}}) {
    TestModel model = one_triangle();
    model.add(array, json);
    EXPECT_THAT(model_refusal(model), testing::StartsWith(std::string("m.glb: ") + message));
  }
  for (const auto& [key, json, message] : std::initializer_list<std::array<const char*, 3>>{
           {"asset", R"({"version": "3.0"})", R"(asset.version: glTF version "3.0")"},
           {"extensionsRequired", R"(["EXT_displace"])",
            R"(extensionsRequired[0]: the required extension "EXT_displace")"}}) {
    TestModel model = one_triangle();
    model.set(key, json);
    EXPECT_THAT(model_refusal(model), HasSubstr(message));
  }
}

TEST(Gltf, RefusesBadData) {
  TestModel indexed = one_triangle();
  show(indexed, R"("attributes": {"POSITION": 0}, "indices": $0)",
       {indexed.accessor<std::uint16_t>("SCALAR", {0, 1, 3})});
  EXPECT_THAT(model_refusal(indexed), HasSubstr("meshes[1].primitives[0].indices: the index 3 is past"));
  TestModel endless;
  show(endless, R"("attributes": {"POSITION": $0})",
       {endless.accessor("VEC3", std::vector(9, std::numeric_limits<float>::infinity()))});
  EXPECT_THAT(model_refusal(endless), HasSubstr("accessors[0]: element 0 is not a finite number"));
  TestModel backwards = one_triangle();
  backwards.animate(0, "scale", "STEP", {1, 0}, {1, 1, 1, 2, 2, 2});
  EXPECT_THAT(model_refusal(backwards),
              HasSubstr("animations[0].samplers[0].input: expected one or more times in rising order"));
  TestModel hollow;
  show(hollow, R"("attributes": {"POSITION": $0})",
       {hollow.add("accessors", R"({"type": "VEC3", "componentType": 5126, "count": 99999999})")});
  EXPECT_THAT(refusal_of([&] { parse_model(hollow.glb(), "m.glb", {.max_decoded_bytes = 1000}); }),
              HasSubstr("past the limit of 1000 bytes"));
}

TEST(Gltf, RefusesWhatIsPastALimitBeforeReadingAnyData) {
  // The buffer is absent, which would be the first error if anything were read.
  const auto refusal = [](const TestModel& model) {
    return refusal_of([&] { parse_model(model.gltf("absent.bin"), "m.gltf"); });
  };
  TestModel hollow = one_triangle();
  for (int i = 0; i < 4; ++i)
    hollow.add("accessors", R"({"type": "VEC3", "componentType": 5126, "count": 100000000})");
  EXPECT_THAT(refusal(hollow), HasSubstr("accessors[4]: the model's decoded data is past the limit"));

  TestModel crowded = one_triangle();
  crowded.add("accessors", R"({"type": "VEC3", "componentType": 5126, "count": 2000001})");
  for (int i = 0; i < 2; ++i)
    crowded.add("nodes",
                R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}})");
  EXPECT_THAT(refusal(crowded),
              HasSubstr("nodes[2].extensions.EXT_mesh_gpu_instancing: 4000002 instances is past"));
}

TEST(Gltf, RefusesTooManyCutoutTexelsBeforeDecodingAny) {
  TestModel model;
  const int view = model.view(hollow_jpeg(8192));
  for (int i = 0; i < 17; ++i) {
    model.add(
        "materials", R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": $0}}})",
        {model.add("textures", R"({"source": $0})", {model.add("images", R"({"bufferView": $0})", {view})})});
  }
  EXPECT_THAT(model_refusal(model), HasSubstr("images[16]: the model's decoded data is past the limit"));
}

TEST(Gltf, RefusesEveryTruncation) {
  const std::string bytes = one_triangle().glb();
  for (std::size_t size = 4; size < bytes.size(); ++size) {
    EXPECT_THAT(refusal_of([&] { parse_model(bytes.substr(0, size), "m.glb"); }),
                HasSubstr("m.glb: the file is truncated"));
  }
  EXPECT_THAT(refusal_of([] { parse_model("", "m.GLB"); }), HasSubstr("m.GLB: not a binary glTF file"));
}

}  // namespace
}  // namespace shadowbench::gltf
