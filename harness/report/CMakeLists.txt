if(SHADOWBENCH_TESTS)
  find_package(pugixml REQUIRED)
endif()
shadowbench_module(report PUBLIC results PRIVATE nlohmann_json::nlohmann_json TEST pugixml::pugixml)

# The page's style sheets and script are embedded, so that the program needs no files beside it.
file(READ page/plots.css plot_style)
file(READ page/page.css page_style)
file(READ page/page.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/plots.css page/page.css page/page.js)
configure_file(page/page_assets.hpp.in page_assets.hpp @ONLY)
target_include_directories(report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
