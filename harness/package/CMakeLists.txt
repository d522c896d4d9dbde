# What `cmake --install` and `cpack` put together. Nothing installed holds an absolute path.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(summary "Benchmark and regression harness for shadow-map caches")

install(TARGETS shadow_cache EXPORT shadow_cache INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../cache/include/ TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shadow_cache)
install(EXPORT shadow_cache NAMESPACE shadow_cache:: FILE shadow_cacheConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(shadow_cacheConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shadow_cacheConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(shadow_cache.pc.in shadow_cache.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shadow_cache.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT SHADOWBENCH_PROGRAM)
  return()
endif()

if(SHADOWBENCH_TESTS)
  add_executable(released_caller released_caller.cpp)
  target_link_libraries(released_caller PRIVATE shadow_cache)
  add_test(NAME package.released_caller COMMAND released_caller)

  add_executable(own_views ${PROJECT_SOURCE_DIR}/docs/examples/engine/own_views.c)
  target_link_libraries(own_views PRIVATE shadow_cache)
  set_target_properties(own_views PROPERTIES UNITY_BUILD OFF)
  add_test(NAME package.own_views COMMAND own_views)
  set_tests_properties(package.own_views PROPERTIES PASS_REGULAR_EXPRESSION " [1-9]% of the texels redrawn, 0 stale")

  shadowbench_tests(package testing)
  target_include_directories(package_test PRIVATE ${PROJECT_SOURCE_DIR}/harness)
  add_executable(released_engine released/examples/engine/engine.c)
  foreach(example contents precise transforms)
    add_library(released_${example} MODULE released/examples/${example}.c)
  endforeach()
  # These see the released headers alone, and are kept from the linter.
  foreach(target released_engine released_contents released_precise released_transforms)
    target_include_directories(${target} PRIVATE released/include)
    target_link_libraries(${target} PRIVATE $<LINK_ONLY:shadow_cache> m)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    add_dependencies(package_test shadowbench ${target})
  endforeach()
endif()

# The program looks for ../share/shadowbench from where it stands.
install(TARGETS shadowbench DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_SOURCE_DIR}/golden DESTINATION share/shadowbench)
install(DIRECTORY ../engine/adapters DESTINATION share/shadowbench USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_DESCRIPTION
  "Measures what a cache of shadow maps saves, and checks that no\nmap goes stale. Includes the embeddable shadow_cache library and its headers.")
set(CPACK_PACKAGE_CONTACT "The shadowbench project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
# Naming the one component keeps cpack from rewriting install_manifest.txt, which records an earlier
# `cmake --install` and may belong to root.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Drivers and layers are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS vulkan-validationlayers)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, cmake, pkgconf, godot3-runner, xvfb, xauth, libgl1-mesa-dri")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
