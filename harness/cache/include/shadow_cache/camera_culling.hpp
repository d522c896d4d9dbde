// Which views a camera's picture needs. Both tests may say yes in vain, and do for a number that is not
// finite or a camera that does not exist.
#pragma once

#include "shadow_cache/view.hpp"

namespace shadow_cache {

/// Whether the camera sees any point within `range` of a light.
bool sees_sphere(const CameraView& camera, const Vec3& center, float range);

/// Whether the camera sees any point that falls in the view's window, or within three texels of it, where a
/// filter may reach. This is what `View::wanted` should say.
bool sees_view(const CameraView& camera, const View& view);

}  // namespace shadow_cache
