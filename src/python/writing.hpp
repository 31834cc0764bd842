/// \file
/// Documents for Python, written in the background. So a writer must own all that it uses.
#pragma once

#include <sstream>
#include <string>
#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/replace_file.hpp"
#include "python/threads.hpp"

namespace exactmdp::python {

/// What `write(stream)` writes.
std::string written_text(auto write) {
  return in_background([write = std::move(write)](const OracleOptions&) {
    std::ostringstream out;
    write(out);
    return std::move(out).str();
  });
}

/// Puts that in a file. A failure raises `OSError`, and leaves an existing file as it was.
void save_file(const std::string& path, auto write) {
  try {
    in_background(
        [path, write = std::move(write)](const OracleOptions&) { replace_file(path, write); });
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_OSError, error.what());
    throw py::error_already_set();
  }
}

}  // namespace exactmdp::python
