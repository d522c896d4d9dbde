# Each shader becomes a header of SPIR-V words: shadow.vert is SHADOW_VERT in <shaders/shadow.vert.h>.
find_program(GLSLANG glslangValidator REQUIRED)
file(GLOB stages CONFIGURE_DEPENDS *.vert *.frag *.comp)
file(GLOB includes CONFIGURE_DEPENDS *.glsl *.h)

foreach(stage IN LISTS stages)
  cmake_path(GET stage FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(TOUPPER ${symbol} symbol)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
  add_custom_command(OUTPUT ${header}
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 --vn ${symbol} -o ${header} ${stage}
    DEPENDS ${stage} ${includes} COMMENT "Compiling shader ${name}" VERBATIM)
  list(APPEND headers ${header})
endforeach()
add_custom_target(spirv DEPENDS ${headers})
add_dependencies(generated_sources spirv)

add_library(shaders INTERFACE)
add_dependencies(shaders spirv)
target_include_directories(shaders INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(shaders SYSTEM INTERFACE ${PROJECT_BINARY_DIR})
