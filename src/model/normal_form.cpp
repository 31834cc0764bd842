#include "exactmdp/model/detail/normal_form.hpp"

#include <cstdlib>
#include <iterator>
#include <memory>
#include <new>

#include <utf8proc.h>

namespace exactmdp {

std::string normal_form(std::string_view name) {
  if (is_ascii(name)) return std::string(name);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                             std::ssize(name), &bytes, UTF8PROC_COMPOSE);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return size < 0 ? std::string(name) : std::string(bytes, bytes + size);
}

}  // namespace exactmdp
