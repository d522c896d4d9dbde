#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

namespace shadow_cache {

/// A borrowed view of one value per entry, `stride` bytes apart, so that callers keep their own structs.
/// Values need no alignment. A stride of 0 gives every entry the same value.
template <class T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Column() = default;
  Column(const void* first, std::size_t stride)
      : first_(static_cast<const std::byte*>(first)), stride_(stride) {}
  Column(const std::vector<T>& values) : Column(values.data(), sizeof(T)) {}
  Column(std::vector<T>&&) = delete;

  /// One member of every struct in `entries`. The member must have T's layout.
  template <class Entry, class Owner, class Member>
  Column(const std::vector<Entry>& entries, Member Owner::* member)
      : Column(entries.empty() ? nullptr : &(entries.front().*member), sizeof(Entry)) {
    static_assert(sizeof(Member) == sizeof(T));
  }

  T operator[](std::size_t index) const {
    T value;
    std::memcpy(&value, address(index), sizeof(T));
    return value;
  }

  [[nodiscard]] const void* address(std::size_t index = 0) const { return first_ + index * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] bool packed() const { return stride_ == sizeof(T); }

 private:
  const std::byte* first_ = nullptr;
  std::size_t stride_ = 0;
};

}  // namespace shadow_cache
