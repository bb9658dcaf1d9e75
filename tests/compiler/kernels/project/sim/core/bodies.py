import warp as wp

GRAVITY = wp.vec3(0.0, -9.8, 0.0)
DAMPING = 0.99


@wp.struct
class Body:
    position: wp.vec3
    velocity: wp.vec3


@wp.func
def add(a: Body, b: wp.vec3):
    return Body(a.position + b, a.velocity * DAMPING)


@wp.func
def blend(body: Body, dt: float):
    return body + body.velocity * dt
