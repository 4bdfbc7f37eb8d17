// Views of the host's arrays. They own nothing, so the array must outlast the call that reads it.

#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace touchup {
namespace detail {

template <class Container> using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;

// Allows adding const, but not a derived type, whose size may differ.
template <class Container, class T>
using IfHolds = std::enable_if_t<std::is_convertible_v<ElementOf<Container> (*)[], T (*)[]>, int>;

} // namespace detail

// Adjacent elements: an array, a std::vector, a std::array, a std::span or the like.
template <class T> class Span {
  public:
    constexpr Span() noexcept = default;
    constexpr Span(T *data, std::size_t size) noexcept : data_(data), size_(size) {}

    template <class Container, detail::IfHolds<Container, T> = 0>
    constexpr Span(Container &&values) noexcept : Span(std::data(values), std::size(values)) {}

    constexpr T *data() const noexcept {
        return data_;
    }
    constexpr std::size_t size() const noexcept {
        return size_;
    }
    constexpr bool empty() const noexcept {
        return size_ == 0;
    }
    constexpr T *begin() const noexcept {
        return data_;
    }
    constexpr T *end() const noexcept {
        return data_ + size_;
    }
    constexpr T &operator[](std::size_t index) const noexcept {
        return data_[index];
    }

  private:
    T *data_ = nullptr;
    std::size_t size_ = 0;
};

// The contents of a file: any array of char, std::uint8_t or std::byte, such as a std::string.
class Bytes : public Span<const std::byte> {
  public:
    Bytes(const void *first, std::size_t length) noexcept : Span(static_cast<const std::byte *>(first), length) {}

    template <class Container, std::enable_if_t<sizeof(detail::ElementOf<const Container>) == 1, int> = 0>
    Bytes(const Container &bytes) noexcept : Bytes(std::data(bytes), std::size(bytes)) {}
};

// Elements a fixed number of bytes apart: a whole array, or one member of each of its records.
//
// It is kept in structs, so it refuses temporary containers.
template <class T> class Strided {
  public:
    constexpr Strided() noexcept = default;
    constexpr Strided(const T *first, std::size_t count, std::size_t stride = sizeof(T)) noexcept
        : first_(first), count_(count), stride_(stride) {}

    template <class Container, detail::IfHolds<Container, const T> = 0,
              std::enable_if_t<std::is_lvalue_reference_v<Container>, int> = 0>
    constexpr Strided(Container &&values) noexcept : Strided(std::data(values), std::size(values)) {}

    template <class Container, class Record, std::enable_if_t<std::is_lvalue_reference_v<Container>, int> = 0>
    constexpr Strided(Container &&records, T Record::*member) noexcept
        : Strided(std::size(records) ? &(std::data(records)->*member) : nullptr, std::size(records),
                  sizeof *std::data(records)) {}

    constexpr const T *first() const noexcept {
        return first_;
    }
    constexpr std::size_t count() const noexcept {
        return count_;
    }
    constexpr std::size_t stride() const noexcept {
        return stride_;
    }

  private:
    const T *first_ = nullptr;
    std::size_t count_ = 0, stride_ = 0;
};

} // namespace touchup
