# gavel with its test frameworks and checkers, and every language that a course starts with but Kotlin,
# whose Debian package is too old to be of use. PACKAGES adds others.
#   docker build -t gavel --build-arg PACKAGES='ruby ghc' .
#   docker run --rm -v "$PWD:/course" gavel verify
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /gavel .

FROM golang:1.26-bookworm
ARG PACKAGES=
RUN apt-get update \
 && apt-get install -y --no-install-recommends gcc g++ make cmake python3 pypy3 default-jdk-headless nodejs rustc \
    python3-pytest python3-ipython jest junit4 junit5 libgtest-dev catch2 valgrind flake8 $PACKAGES \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /gavel /usr/local/bin/gavel
WORKDIR /course
ENTRYPOINT ["gavel"]
