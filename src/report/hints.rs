//! How to write a program that a problem lacks.

use crate::files;
use crate::workspace::Problem;

pub fn missing_generator(problem: &Problem) -> String {
    format!(
        "{} has no generator. `gen SEED SIZE` prints one input, the same for the same arguments.
It may be in any language; for example {}:

    import random, sys
    seed, size = map(int, sys.argv[1:])
    random.seed(seed)
    n = random.randint(1, size)
    print(n)
    print(*(random.randint(1, 10) for _ in range(n)))",
        problem.name,
        files::shown(&problem.folder.join("gen.py"))
    )
}

pub fn missing_brute(problem: &Problem) -> String {
    format!(
        "{} has no brute, checker or interactor to hold the solver against. A brute is slow and surely right.
It may be in any language; for example {}:

    n, numbers = int(input()), list(map(int, input().split()))
    print(max(sum(numbers[i:j]) for i in range(n) for j in range(i + 1, n + 1)))",
        problem.name,
        files::shown(&problem.folder.join("brute.py"))
    )
}

pub fn missing_validator(problem: &Problem) -> String {
    format!(
        "with a validator, lines and numbers are shrunk too. It exits 0 on a legal input; for example {}:

    n, numbers = int(input()), list(map(int, input().split()))
    assert n >= 1 and len(numbers) == n and min(numbers) >= 1",
        files::shown(&problem.folder.join("validator.py"))
    )
}
