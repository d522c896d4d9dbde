// For tests: `precise`, with the fault that the environment variable FAULT names. Faults in an update strike
// on frame 2, and only in scenes with as many lights as FAULT_LIGHTS, if that is set. One that
// hangs first writes its process id to the file FAULT_LOG, if that is set.
#include <shadow_cache/plugin.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

typedef struct Faulty {
  shadow_cache_handle* cache;
  uint32_t frame;
  shadow_cache_redraw redraw;
} Faulty;

static bool fault_is(const char* name) {
  const char* fault = getenv("FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

static size_t recurse(size_t depth) {
  volatile char room[1024] = {1};
  return depth == 0 ? 0 : recurse(depth - 1) + (size_t)room[depth % sizeof(room)];
}

static void overrun_heap(void) {
  char* volatile block = malloc(5000);
  char* volatile neighbour = malloc(5000);
  // The compiler would drop a memset of memory that is about to be freed.
  for (size_t byte = 0; byte < 20000; ++byte) ((volatile char*)block)[byte] = -1;
  free(neighbour);
  free(block);
}

static void abort_on_signal(int signal_number) {
  (void)signal_number;
  abort();
}

/// Brings the process down a little later, as damage to its memory would.
static void leave_time_bomb(void) {
  signal(SIGALRM, abort_on_signal);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1000}}, NULL);
}

static void log_process(const char* path) {
  FILE* file = path != NULL ? fopen(path, "w") : NULL;
  if (file == NULL) return;
  fprintf(file, "%d\n", getpid());
  fclose(file);
}

static const uint32_t FAR_SLOT = 1000000;

static void spoil_plan(Faulty* faulty, shadow_cache_plan* plan) {
  shadow_cache_redraw* redraw = &faulty->redraw;
  *redraw = (shadow_cache_redraw){.rect = {0, 0, 1, 1}};
  *plan = (shadow_cache_plan){.struct_size = plan->struct_size, .redraw_count = 1, .redraws = redraw};
  if (fault_is("plan-light")) redraw->light = 99;
  if (fault_is("plan-face")) redraw->face = 6;
  if (fault_is("plan-rect")) redraw->rect.x = UINT32_MAX;
  if (fault_is("plan-operation")) redraw->operation = 7;
  if (fault_is("plan-culprit"))
    redraw->cause = (shadow_cache_cause){SHADOW_CACHE_INSTANCE_MOVED, UINT32_MAX, 9};
  if (fault_is("plan-null")) plan->redraws = NULL;
  if (fault_is("plan-count")) plan->redraw_count = UINT32_MAX;
  if (fault_is("plan-slot")) {
    plan->lists_casters = plan->caster_count = redraw->caster_count = 1;
    plan->casters = &FAR_SLOT;
  }
}

uint32_t shadow_cache_plugin_version(void) {
  if (fault_is("load")) abort();
  return fault_is("version") ? SHADOW_CACHE_PLUGIN_VERSION + 1 : SHADOW_CACHE_PLUGIN_VERSION;
}

shadow_cache_status shadow_cache_plugin_create(void** policy) {
  if (fault_is("create")) abort();
  Faulty* faulty = *policy = calloc(1, sizeof(Faulty));
  return shadow_cache_create("precise", &faulty->cache);
}

shadow_cache_status shadow_cache_plugin_update(void* policy, const shadow_cache_frame* frame,
                                               shadow_cache_plan* plan) {
  Faulty* faulty = policy;
  const shadow_cache_status status = shadow_cache_update(faulty->cache, frame, plan);
  const char* lights = getenv("FAULT_LIGHTS");
  if (faulty->frame++ != 2 || (lights != NULL && strtoul(lights, NULL, 10) != frame->lights.count))
    return status;

  if (fault_is("print")) printf("a word from the plug-in\n");
  if (fault_is("segfault")) raise(SIGSEGV);
  if (fault_is("abort")) abort();
  if (fault_is("exit")) exit(0);
  if (fault_is("stack")) faulty->frame = (uint32_t)recurse(SIZE_MAX);
  if (fault_is("heap")) overrun_heap();
  if (fault_is("later")) leave_time_bomb();
  if (fault_is("hang")) log_process(getenv("FAULT_LOG"));
  while (fault_is("hang")) pause();
  const char* fault = getenv("FAULT");
  if (fault != NULL && strncmp(fault, "plan-", 5) == 0) spoil_plan(faulty, plan);
  return fault_is("status") ? SHADOW_CACHE_OUT_OF_MEMORY : status;
}

void shadow_cache_plugin_destroy(void* policy) {
  if (fault_is("destroy")) abort();
  if (fault_is("destroy-exit")) exit(0);
  while (fault_is("destroy-hang")) pause();
  shadow_cache_destroy(((Faulty*)policy)->cache);
  free(policy);
}
