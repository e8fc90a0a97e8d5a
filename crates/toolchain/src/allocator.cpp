// The standard's defaults for the forms of new and delete that a solver leaves out: each calls a more basic form.
// The address sanitizer has its own, which would take the solver's memory for the sanitizer's.
#include <cstdlib>
#include <new>

#define WEAK __attribute__((weak))
using std::nothrow_t;
using std::size_t;

#if __cplusplus >= 201103L
WEAK void* operator new(size_t size) { return std::malloc(size); }
WEAK void* operator new[](size_t size) { return operator new(size); }
WEAK void* operator new(size_t size, const nothrow_t&) noexcept { return operator new(size); }
WEAK void* operator new[](size_t size, const nothrow_t&) noexcept { return operator new[](size); }
WEAK void operator delete(void* memory) noexcept { std::free(memory); }
WEAK void operator delete[](void* memory) noexcept { operator delete(memory); }
WEAK void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
WEAK void operator delete[](void* memory, size_t) noexcept { operator delete[](memory); }
WEAK void operator delete(void* memory, const nothrow_t&) noexcept { operator delete(memory); }
WEAK void operator delete[](void* memory, const nothrow_t&) noexcept { operator delete[](memory); }
#endif

#if __cpp_aligned_new
using std::align_val_t;

WEAK void* operator new[](size_t size, align_val_t step) { return operator new(size, step); }
WEAK void operator delete[](void* memory, align_val_t step) noexcept { operator delete(memory, step); }
WEAK void operator delete(void* memory, size_t, align_val_t step) noexcept { operator delete(memory, step); }
WEAK void operator delete[](void* memory, size_t, align_val_t step) noexcept { operator delete[](memory, step); }
#endif
