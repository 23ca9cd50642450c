#!/usr/bin/env bash
# setup.sh reads this, to meet each language's min_version.
toolchains=${GAVEL_TOOLCHAINS:-/opt/gavel-toolchains}
PATH=$toolchains/bin:$PATH

# meets TOOL VERSION
meets() {
  local ask=--version found
  case $1 in go) ask=version ;; javac | kotlinc) ask=-version ;; esac
  hash -r
  found=$("$1" "$ask" 2>&1 | grep -v '^Picked up' | grep -oE '[0-9]+(\.[0-9]+)*' | head -n 1)
  # Java 8 calls itself 1.8.
  [ "$1" != javac ] || found=${found#1.}
  [ -n "$found" ] && printf '%s\n' "$2" "$found.0.0" | sort -C -V
}

# from_apt PREFIX SUFFIX NUMBER installs the first package from that number on, and leaves its number in $number.
from_apt() {
  apt-get update -qq
  for number in $(seq "$3" $(($3 + 8))); do
    if apt-cache pkgnames "$1$number$2" | grep -qxF "$1$number$2"; then
      DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1$number$2"
      return
    fi
  done
  return 1
}

# from_maker FOLDER URL unpacks an archive that holds one folder.
from_maker() {
  mkdir -p "$1"
  curl -fsSL "$2" | tar -xz -C "$1" --strip-components=1
}

# install_newer ID VERSION
install_newer() {
  local major minor patch number home=$toolchains/$1 bin=$toolchains/bin
  IFS=. read -r major minor patch <<<"$2"
  local full=$major.${minor:-0}.${patch:-0}
  mkdir -p "$bin"
  case $1 in
    c) from_apt gcc- '' "$major" && ln -sf "/usr/bin/gcc-$number" "$bin/gcc" ;;
    cpp) from_apt g++- '' "$major" && ln -sf "/usr/bin/g++-$number" "$bin/g++" ;;
    python) from_apt python3. '' "${minor:-0}" && ln -sf "/usr/bin/python3.$number" "$bin/python3" ;;
    java) from_apt openjdk- -jdk-headless "$major" && ln -sf "/usr/lib/jvm/java-$number-openjdk-amd64"/bin/java{,c} "$bin" ;;
    go)
      # Before 1.21, a first release had no third number.
      [ "${minor:-0}" -ge 21 ] || full=${full%.0}
      from_maker "$home" "https://go.dev/dl/go$full.linux-amd64.tar.gz" && ln -sf "$home/bin/go" "$bin" ;;
    javascript)
      from_maker "$home" "https://nodejs.org/dist/v$full/node-v$full-linux-x64.tar.gz" && ln -sf "$home/bin/node" "$bin" ;;
    rust)
      from_maker "$home-installer" "https://static.rust-lang.org/dist/rust-$full-x86_64-unknown-linux-gnu.tar.gz" &&
        "$home-installer/install.sh" --prefix="$home" --components=rustc,rust-std-x86_64-unknown-linux-gnu &&
        rm -r "$home-installer" && ln -sf "$home/bin/rustc" "$bin" ;;
    kotlin)
      curl -fsSL -o "$home.zip" "https://github.com/JetBrains/kotlin/releases/download/v$full/kotlin-compiler-$full.zip" &&
        unzip -q "$home.zip" -d "$home" && rm "$home.zip" && ln -sf "$home/kotlinc/bin/kotlinc" "$bin" ;;
  esac
}

# require ID TOOL VERSION ends the image's build, rather than leave every submission in a language unjudged.
require() {
  meets "$2" "$3" || install_newer "$1" "$3" || true
  meets "$2" "$3" && return
  echo "The course asks for $2 $3 or later, and this image cannot get it. Choose a newer base image," \
    "lower languages.$1.min_version in gavel.yaml, or export without $1, by --language." >&2
  exit 1
}
