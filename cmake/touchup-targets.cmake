# Defines touchup::touchup and touchup::static, for the installed package and for add_subdirectory alike.
# Further arguments, such as GLOBAL, go to add_library.
function(touchup_import_libraries library_dir include_dir soname)
  add_library(touchup::touchup SHARED IMPORTED ${ARGN})
  set_target_properties(touchup::touchup PROPERTIES
    IMPORTED_LOCATION "${library_dir}/${soname}"
    IMPORTED_SONAME "${soname}"
    INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")

  add_library(touchup::static STATIC IMPORTED ${ARGN})
  set_target_properties(touchup::static PROPERTIES
    IMPORTED_LOCATION "${library_dir}/libtouchup.a"
    INTERFACE_INCLUDE_DIRECTORIES "${include_dir}"
    INTERFACE_LINK_LIBRARIES "m;dl;pthread")
endfunction()
