;; A network's inner loops in WebAssembly. `plainKernels` in layers.ts does the same without it, and that file describes
;; the memory. Every address here counts bytes.
;;
;; layers.ts holds this module compiled. After a change here, tests/agents/test_webassembly.py prints the new text.
(module
  (import "host" "memory" (memory 1))

  ;; Sum the 32 outputs of the tile whose weights begin at $tile, over the list of inputs from $entry to $end.
  ;; An entry is two i32: the place of that input's weights in a tile, counted in weights, and the input's value.
  (func $sums (export "sums") (param $tile i32) (param $entry i32) (param $end i32)
    (local $first i32) (local $second i32)
    (local $inputs v128) (local $a v128) (local $b v128)
    (local $sum0 v128) (local $sum1 v128) (local $sum2 v128) (local $sum3 v128)
    (local $sum4 v128) (local $sum5 v128) (local $sum6 v128) (local $sum7 v128)
    (block $done
      (loop $next
        (br_if $done (i32.ge_u (local.get $entry) (local.get $end)))

        ;; Take two inputs. Find their weights, and put their two values side by side in each of four lanes.
        (local.set $first (i32.add (local.get $tile) (i32.shl (i32.load (local.get $entry)) (i32.const 1))))
        (local.set $second (i32.add (local.get $tile) (i32.shl (i32.load offset=8 (local.get $entry)) (i32.const 1))))
        (local.set $inputs (i32x4.splat (i32.or
          (i32.load offset=4 (local.get $entry))
          (i32.shl (i32.load offset=12 (local.get $entry)) (i32.const 16)))))

        ;; For eight outputs at a time, interleave the two inputs' weights, so that one dot product serves four outputs.
        (local.set $a (v128.load offset=0 (local.get $first)))
        (local.set $b (v128.load offset=0 (local.get $second)))
        (local.set $sum0 (i32x4.add (local.get $sum0) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $a) (local.get $b)))))
        (local.set $sum1 (i32x4.add (local.get $sum1) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $a) (local.get $b)))))

        (local.set $a (v128.load offset=16 (local.get $first)))
        (local.set $b (v128.load offset=16 (local.get $second)))
        (local.set $sum2 (i32x4.add (local.get $sum2) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $a) (local.get $b)))))
        (local.set $sum3 (i32x4.add (local.get $sum3) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $a) (local.get $b)))))

        (local.set $a (v128.load offset=32 (local.get $first)))
        (local.set $b (v128.load offset=32 (local.get $second)))
        (local.set $sum4 (i32x4.add (local.get $sum4) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $a) (local.get $b)))))
        (local.set $sum5 (i32x4.add (local.get $sum5) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $a) (local.get $b)))))

        (local.set $a (v128.load offset=48 (local.get $first)))
        (local.set $b (v128.load offset=48 (local.get $second)))
        (local.set $sum6 (i32x4.add (local.get $sum6) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $a) (local.get $b)))))
        (local.set $sum7 (i32x4.add (local.get $sum7) (i32x4.dot_i16x8_s (local.get $inputs)
          (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $a) (local.get $b)))))

        (local.set $entry (i32.add (local.get $entry) (i32.const 16)))
        (br $next)))

    ;; The sums go to the start of the memory.
    (v128.store offset=0 (i32.const 0) (local.get $sum0))
    (v128.store offset=16 (i32.const 0) (local.get $sum1))
    (v128.store offset=32 (i32.const 0) (local.get $sum2))
    (v128.store offset=48 (i32.const 0) (local.get $sum3))
    (v128.store offset=64 (i32.const 0) (local.get $sum4))
    (v128.store offset=80 (i32.const 0) (local.get $sum5))
    (v128.store offset=96 (i32.const 0) (local.get $sum6))
    (v128.store offset=112 (i32.const 0) (local.get $sum7)))

  ;; Work out so many $tiles of a layer from the list that runs from $list to $end. Its biases begin at $constants, and
  ;; each vector of them is followed by one of scales, which are 2 to the power of minus the shifts. The outputs are
  ;; added to those at $outputs, as far as the mask $kept leaves them. Those that are not zero are listed from $next on.
  ;; Return the end of that list.
  (func (export "through")
    (param $tile i32) (param $tileBytes i32) (param $tiles i32) (param $constants i32)
    (param $list i32) (param $end i32) (param $outputs i32) (param $kept i32) (param $next i32) (result i32)
    (local $first i32) (local $lane i32) (local $live i32) (local $levels v128)
    (loop $eachTile
      (call $sums (local.get $tile) (local.get $list) (local.get $end))

      ;; Finish four outputs at a time. No vector shifts each lane by its own amount, but a float holds any sum exactly.
      (local.set $lane (i32.const 0))
      (local.set $live (i32.const 0))
      (loop $eachFour
        (local.set $levels (i32x4.trunc_sat_f32x4_s (f32x4.floor (f32x4.mul
          (f32x4.convert_i32x4_s (i32x4.add
            (v128.load (i32.shl (local.get $lane) (i32.const 2)))
            (v128.load (local.get $constants))))
          (v128.load offset=16 (local.get $constants))))))
        (local.set $levels (i32x4.add (local.get $levels) (v128.and
          (v128.load (i32.add (local.get $outputs) (i32.shl (local.get $lane) (i32.const 2))))
          (i32x4.splat (local.get $kept)))))
        (local.set $levels (i32x4.min_s
          (i32x4.max_s (local.get $levels) (i32x4.splat (i32.const 0)))
          (i32x4.splat (i32.const 1023))))
        (v128.store (i32.add (local.get $outputs) (i32.shl (local.get $lane) (i32.const 2))) (local.get $levels))
        ;; $live gets a bit for each output that is not zero.
        (local.set $live (i32.or (local.get $live)
          (i32.shl (i32x4.bitmask (i32x4.neg (local.get $levels))) (local.get $lane))))
        (local.set $constants (i32.add (local.get $constants) (i32.const 32)))
        (br_if $eachFour (i32.lt_u (local.tee $lane (i32.add (local.get $lane) (i32.const 4))) (i32.const 32))))

      ;; List those outputs, clearing the lowest bit of $live each time.
      (block $listed
        (loop $eachLive
          (br_if $listed (i32.eqz (local.get $live)))
          (local.set $lane (i32.ctz (local.get $live)))
          (i32.store (local.get $next) (i32.shl (i32.add (local.get $first) (local.get $lane)) (i32.const 5)))
          (i32.store offset=4 (local.get $next)
            (i32.load (i32.add (local.get $outputs) (i32.shl (local.get $lane) (i32.const 2)))))
          (local.set $next (i32.add (local.get $next) (i32.const 8)))
          (local.set $live (i32.and (local.get $live) (i32.sub (local.get $live) (i32.const 1))))
          (br $eachLive)))

      (local.set $tile (i32.add (local.get $tile) (local.get $tileBytes)))
      (local.set $outputs (i32.add (local.get $outputs) (i32.const 128)))
      (local.set $first (i32.add (local.get $first) (i32.const 32)))
      (br_if $eachTile (local.tee $tiles (i32.sub (local.get $tiles) (i32.const 1)))))
    (local.get $next)))
