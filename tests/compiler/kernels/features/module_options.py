import warp as wp

wp.config.max_unroll = 2
OPTIONS = {"fast_math": True}
OPTIONS["strip_hash"] = True
wp.set_module_options({"enable_backward": False, **OPTIONS})
wp.config.max_unroll = 100


@wp.func(name="renamed")
def twice(x: float):
    return 2.0 * x


@wp.kernel(enable_backward=True)
def here(a: wp.array(dtype=float)):
    for k in range(3):
        a[k] = twice(a[k])


@wp.kernel(module="elsewhere")
def there(a: wp.array(dtype=float)):
    a[0] = 1.0
