// Textures in each format, and files that are not what they seem.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <webp/encode.h>

#include "gltf/model.hpp"
#include "image/color_files.hpp"
#include "testing/folders.hpp"
#include "testing/refusal.hpp"
#include "testing/test_model.hpp"

namespace shadowbench::gltf {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view KTX_START = "\xABKTX 20\xBB\r\n\x1A\n";
constexpr const char* WEBP_TEXTURE = R"({"extensions": {"EXT_texture_webp": {"source": 0}}})";

ColorImage graded_leaf() {
  ColorImage leaf(5, 3);
  for (std::uint8_t index = 0; Rgba & pixel : leaf.pixels)
    pixel = {20, 200, 7, static_cast<std::uint8_t>(++index * 17)};
  return leaf;
}

std::string webp_of(const ColorImage& image, bool lossless) {
  const auto* pixels = reinterpret_cast<const std::uint8_t*>(image.pixels.data());
  const auto width = static_cast<int>(image.width);
  const auto height = static_cast<int>(image.height);
  std::uint8_t* bytes = nullptr;
  const std::size_t size = lossless ? WebPEncodeLosslessRGBA(pixels, width, height, width * 4, &bytes)
                                    : WebPEncodeRGBA(pixels, width, height, width * 4, 80, &bytes);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  WebPFree(bytes);
  return file;
}

TestModel textured(std::string_view image, const std::string& texture, const std::string& mode) {
  TestModel model;
  model.add("images", R"({"name": "ivy", "mimeType": "image/other", "bufferView": $0})", {model.view(image)});
  model.add("textures", texture);
  model.add("materials", R"({"alphaMode": ")" + mode +
                             R"(", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  return model;
}

std::string cutout_refusal(std::string_view image, const std::string& texture) {
  return refusal_of([&] { parse_model(textured(image, texture, "MASK").glb(), "my level.glb"); });
}

TEST(GltfTextures, DecodesWebpWithItsAlpha) {
  const ColorImage leaf = graded_leaf();
  for (const char* texture : {WEBP_TEXTURE, R"({"source": 0})"}) {
    const auto pixels = [&](bool lossless) {
      return *parse_model(textured(webp_of(leaf, lossless), texture, "MASK").glb(), "m.glb")
                  .textures.at(0)
                  .pixels;
    };
    EXPECT_EQ(pixels(true), leaf);
    EXPECT_TRUE(std::ranges::equal(pixels(false).pixels, leaf.pixels, {}, &Rgba::a, &Rgba::a));
  }
}

TEST(GltfTextures, VersionOneStillSkipsAWebpThatNoCutoutUses) {
  const std::string bytes = textured(webp_of(graded_leaf(), true), WEBP_TEXTURE, "OPAQUE").glb();
  EXPECT_EQ(parse_model(bytes, "m.glb").textures.size(), 1U);
  const Model earlier = parse_model(bytes, "m.glb", {.version = 1});
  EXPECT_TRUE(earlier.textures.empty());
  EXPECT_THAT(earlier.notes, ElementsAre(HasSubstr(R"(such as "ivy", are skipped)")));
}

TEST(GltfTextures, RefusesABadOrOversizedImageByName) {
  const std::string webp = webp_of(graded_leaf(), true);
  for (std::size_t size = 1; size + 2 < webp.size(); ++size)
    EXPECT_THAT(cutout_refusal(webp.substr(0, size), WEBP_TEXTURE), HasSubstr(R"(images[0]: "ivy": )"))
        << size;
  const std::string png = encode_png(graded_leaf());
  EXPECT_THAT(cutout_refusal(png.substr(0, png.size() / 2), R"({"source": 0})"),
              HasSubstr(R"(images[0]: "ivy": )"));
  EXPECT_THAT(cutout_refusal(hollow_jpeg(20000), R"({"source": 0})"),
              AllOf(HasSubstr(R"("ivy")"), HasSubstr("limit")));
  // The extended header can declare 2^24 a side. This one says 20,000.
  const std::string vast =
      "RIFF" + TestModel::bytes_of<std::uint32_t>({4000}) + "WEBPVP8X" +
      TestModel::bytes_of<std::uint8_t>({10, 0, 0, 0, 16, 0, 0, 0, 0x1F, 0x4E, 0, 0x1F, 0x4E, 0});
  EXPECT_THAT(cutout_refusal(vast, WEBP_TEXTURE), AllOf(HasSubstr(R"("ivy")"), HasSubstr("limit")));
}

TEST(GltfTextures, RefusesAKtxCutoutWithTheCommandThatConvertsIt) {
  for (const char* texture :
       {R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})", R"({"source": 0})"}) {
    EXPECT_THAT(cutout_refusal(KTX_START, texture),
                AllOf(HasSubstr("KTX2"), HasSubstr("ktxdecompress 'my level.glb' 'my level-png.glb'")));
    EXPECT_THAT(parse_model(textured(KTX_START, texture, "OPAQUE").glb(), "m.glb").notes,
                ElementsAre(HasSubstr("are skipped")));
  }
}

TEST(GltfTextures, ASpecularGlossyCutoutTakesItsAlphaFromTheDiffuse) {
  TestModel model = textured(encode_png(graded_leaf()), R"({"source": 0})", "OPAQUE");
  model.add("materials", R"({"alphaMode": "MASK", "extensions": {"KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor": [1, 1, 1, 0.75], "diffuseTexture": {"index": 0, "texCoord": 1}}}})");
  const Material material = parse_model(model.glb(), "m.glb").materials.at(1);
  EXPECT_EQ(std::tuple(material.base_color.a, material.texture, material.uv_set), std::tuple(0.75F, 0U, 1U));
}

TEST(GltfTextures, NotesWhatMayCastOtherwiseInAnEngine) {
  TestModel model;
  model.add("materials", R"({"name": "hedge", "alphaMode": "BLEND"})");
  model.set("extensionsUsed", R"(["KHR_materials_sheen", "MSFT_lod"])");
  EXPECT_THAT(parse_model(model.glb(), "m.glb").notes,
              ElementsAre(HasSubstr(R"(such as "hedge", cast solid shadows)"),
                          HasSubstr(R"("MSFT_lod" is not read)")));
}

TEST(GltfTextures, NamesAGitLfsPointerWhereverItStands) {
  const ScratchFolder folder;
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 36\n";
  TestModel model;
  model.add("nodes", R"({"mesh": $0})", {model.triangle()});
  folder.write("data.bin", pointer);
  folder.write("a.gltf", model.gltf("data.bin"));
  folder.write("leaf.png", pointer);
  model.add("images", R"({"uri": "leaf.png"})");
  model.add("textures", R"({"source": 0})");
  model.add("materials", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  folder.write("b.glb", model.glb());
  folder.write("c.glb", pointer);
  for (const auto& [file, culprit] :
       {std::pair("a.gltf", "data.bin"), {"b.glb", "leaf.png"}, {"c.glb", "c.glb"}}) {
    const std::filesystem::path path = folder / file;
    EXPECT_THAT(refusal_of([&] { read_model(path); }),
                HasSubstr(fmt::format("{}: this is a Git LFS pointer", culprit)));
  }
}

}  // namespace
}  // namespace shadowbench::gltf
