#include "render/lit/lit_view.hpp"

#include <utility>

#include "render/lit/lit_pass.hpp"
#include "render/resources/texture_pool.hpp"

namespace shadowbench {

LitView::LitView(Graphics& graphics, const SceneResources& resources, CookieWarning warn)
    : graphics_(graphics),
      resources_(resources),
      cookies_(
          graphics.device(), graphics.view_pipelines().fill,
          [&resources](std::uint32_t slot) {
            const DeviceImage& image = resources.textures().image(static_cast<std::int32_t>(slot));
            return CookieImage{image.view(), image.shape().height};
          },
          std::move(warn)) {}

LitView::~LitView() = default;

WorkCost LitView::draw(const WorldState& state, const ShadowMaps& shadows) {
  if (!pass_) pass_ = std::make_unique<LitPass>(graphics_, resources_);
  return pass_->draw(state, shadows, cookies_.queue(), cookies_.array().image());
}

ColorImage LitView::picture(const WorldState& state, const ShadowMaps& shadows) {
  draw(state, shadows);
  return pass_->read_picture();
}

}  // namespace shadowbench
