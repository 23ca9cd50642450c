# gavel with all of its languages but Kotlin, whose Debian package is too old to be of use.
#   docker build -t gavel .
#   docker run --rm -v "$PWD:/course" gavel verify
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /gavel .

FROM golang:1.26-bookworm
RUN apt-get update \
 && apt-get install -y --no-install-recommends gcc g++ make cmake python3 pypy3 default-jdk-headless nodejs rustc \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /gavel /usr/local/bin/gavel
WORKDIR /course
ENTRYPOINT ["gavel"]
