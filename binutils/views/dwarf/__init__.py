"""The views of debug sections that readelf -w and objdump -W share."""
