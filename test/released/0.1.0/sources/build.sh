#!/usr/bin/env bash
# Usage: build.sh FEERSUM
# How the assemblies in the folder above were made. FEERSUM must be the release that the folder names.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

"$1" build language.sld -o "$scratch/Language.dll"
"$1" build language.sld -o "$scratch/Unoptimized.dll" -O0
"$1" build interop.sld -o "$scratch/Interop.dll"
"$1" build standard.sld -o "$scratch/Standard.dll"
"$1" build packed.sld -o "$scratch/Packed.dll" --prepack
"$1" build shipping.sld -o "$scratch/Shipping.dll"
"$1" build surcharge.sld -o "$scratch/Surcharge.dll" -r "$scratch/Shipping.dll"
cp "$scratch"/{Language,Unoptimized,Interop,Standard,Packed,Shipping,Surcharge}.dll ..
