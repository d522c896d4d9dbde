// Stands in for the program as a plug-in's host, so that this module is tested without the renderer.
#include "plugin/host.hpp"

int main(int argc, char** argv) {
  shadowbench::serve_plugin(argv[argc - 1]);
}
