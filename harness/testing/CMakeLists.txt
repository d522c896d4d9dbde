file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(testing STATIC ${sources})
target_link_libraries(testing PUBLIC io GTest::gmock)
target_compile_definitions(testing PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
