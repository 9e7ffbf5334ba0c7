# shellcheck shell=bash disable=SC2154
# Whether the file exists and is newer than the product's sources under $root, and than any further paths.
fresh() {
  [[ -e $1 && -z $(find "$root"/pom.xml "$root"/warehouses/pom.xml "$root"/{api,values,databases,formats,files,engine,backend-*,job-jar,codegen,cli,warehouses/{keyvalue,hive,hbase,accumulo}}/{pom.xml,src/main} "${@:2}" -newer "$1" -print -quit) ]]
}
