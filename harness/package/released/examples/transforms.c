// The design that most engines use: redraw a light when it moves, or when a caster's transform changes within
// its range. It leaves shadows stale, as docs/tutorial.md shows.
#include "row_snapshots.h"

static void note_caster(Bytes* snapshot, const shadow_cache_frame* frame, uint32_t slot) {
  note(snapshot, frame->instances.models, slot, sizeof(float[16]));
}
