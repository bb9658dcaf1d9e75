import warp as wp

from cloth.state import direction


def main():
    height = 2.0

    @wp.kernel
    def lift(points: wp.array(dtype=wp.vec3)):
        i = wp.tid()
        points[i] += direction(points[i]) * height

    wp.launch(lift, dim=1, inputs=[wp.ones(1, dtype=wp.vec3)])


if __name__ == "__main__":
    main()
